import { addUsage, NO_USAGE, reachedSpendingLimit, type RunState, type Usage } from '@farero/workflows';
import { Alarm } from '../host/alarm.ts';

const BATCH_MS = 100;

/** Gathers one attempt's usage, and hands it on in batches. What reaches a limit of the run does not wait. */
export class UsageMeter {
  readonly #run: { readonly state: RunState };
  readonly #alarm = new Alarm(() => this.flush());
  readonly #record: (usage: Usage) => void;
  #pending: Usage | undefined;

  constructor(run: { readonly state: RunState }, record: (usage: Usage) => void) {
    this.#run = run;
    this.#record = record;
  }

  add(usage: Usage): void {
    this.#pending = addUsage(this.#pending ?? NO_USAGE, usage);
    const { state } = this.#run;
    // Even that goes by a timer, so that a turn which has just ended can `hold` it and keep its report.
    if (reachedSpendingLimit(addUsage(state.usage, this.#pending), state.limits)) this.#alarm.set(0);
    else if (!this.#alarm.isSet) this.#alarm.set(BATCH_MS);
  }

  /** Keeps what is pending for `take` or `flush`. */
  hold(): void {
    this.#alarm.clear();
  }

  /** What has not been handed on yet. It is now the caller's to record. */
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
