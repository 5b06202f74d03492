import { addUsage, NO_USAGE, reachedSpendingLimit, type Usage } from '@farero/workflows';
import { Alarm } from '../host/clock.ts';
import type { HostPort } from '../host/host-port.ts';
import type { LiveRun } from '../host/live-run.ts';

const BATCH_MS = 100;

/** Gathers one attempt's usage, and records it in batches. Usage that reaches a limit of the run is recorded at once. */
export class UsageBatcher {
  readonly #run: LiveRun;
  readonly #alarm: Alarm;
  readonly #record: (usage: Usage) => void;
  #pending: Usage | undefined;

  constructor({ run, clock }: Pick<HostPort, 'run' | 'clock'>, record: (usage: Usage) => void) {
    this.#run = run;
    this.#alarm = new Alarm(clock, () => this.flush());
    this.#record = record;
  }

  add(usage: Usage): void {
    this.#pending = addUsage(this.#pending ?? NO_USAGE, usage);
    const { state } = this.#run;
    // A timer of 0 ms lets a turn that has just ended call `hold`, so that the limit does not cost it its report.
    if (reachedSpendingLimit(addUsage(state.usage, this.#pending), state.limits)) this.#alarm.set(0);
    else if (!this.#alarm.isSet) this.#alarm.set(BATCH_MS);
  }

  /** Keeps what is pending for `take` or `flush`. */
  hold(): void {
    this.#alarm.clear();
  }

  /** Gives the usage that is not recorded yet. The caller must record it. */
  take(): Usage | undefined {
    this.hold();
    const usage = this.#pending;
    this.#pending = undefined;
    return usage;
  }

  flush(): void {
    const usage = this.take();
    if (usage !== undefined) this.#record(usage);
  }
}
