import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { recordOf, startTracing } from '@farero/history';
import { startHeartbeat } from '@farero/sandbox';
import type { Text } from '@farero/store';
import type { Decision, Input, Reply } from '@farero/workflows';
import { Alarm } from '../host/clock.ts';
import { Host, RUN_STOPPED } from '../host/host.ts';
import { recordChanges } from '../workspace/changes.ts';
import { canChangeCheckout } from '../workspace/keep-checkout.ts';
import { watchBranch } from './branch-watch.ts';
import type { OwnedRun } from './owned-run.ts';
import { SteeringInbox } from './steering-inbox.ts';
import { WorkspaceWatch } from './workspace-watch.ts';

/** Timers stand still while the machine sleeps, so a far deadline is checked this often. */
const CLOCK_CHECK_MS = 60_000;

/** Hosts a run in this process: each input is decided and stored, and only then are its effects carried out. */
export class LocalHost extends Host<OwnedRun> {
  readonly #alarm = new Alarm(this.clock, () => this.decideNow({ type: 'tick' }));
  readonly #workspace: WorkspaceWatch = new WorkspaceWatch(this);
  #deadline: number | undefined;

  /** Acts on the owner's first decision, and resolves when the run has stopped and its agents are gone. */
  async drive(first: Decision): Promise<void> {
    const stopped = once(this.stopped, 'abort');
    const { id, plan } = this.run;
    const stopHeartbeat = canChangeCheckout(plan)
      ? startHeartbeat(recordOf(this.engine.home, id, plan))
      : undefined;
    this.guard(() => {
      this.options.onStart?.({ id, plan });
      this.#workspace.watch(this.stopped);
      watchBranch(this, this.stopped);
      this.#act(first);
      new SteeringInbox(this).listen(this.stopped);
      this.#stopIfDue();
    });
    const stopTracing = startTracing(this.engine, id, (warning, isFirst) => {
      this.log.warn(warning);
      if (isFirst) this.options.onWarning?.(warning);
    });
    await stopped;
    if (this.hasFailed) this.notifier.observeFault();
    await this.close(async () => {
      // The agents' last usage was recorded as they stopped.
      this.#commit();
      this.#alarm.clear();
      // If the workspace was replaced, the files that are there now are not the run's changes.
      if (!this.#workspace.isLost) await recordChanges(this);
      stopHeartbeat?.();
      await stopTracing();
    });
  }

  /**
   * Each commit waits for the disk, so the inputs of one turn of the event loop share one. A decision with effects is
   * committed at once, with those before it: its effects must find the run as it left it.
   */
  async request(input: Input, texts?: Text[]): Promise<Reply> {
    this.#workspace.check();
    const decision = this.#decide(input, texts);
    if (decision === undefined) return RUN_STOPPED;
    if (decision.effects.length === 0) await setImmediate();
    this.#commit();
    return this.hasFailed ? RUN_STOPPED : decision.reply;
  }

  /** Decides and commits at once. `alongside` runs in the transaction that stores the decision. */
  decideNow(input: Input, texts?: Text[], alongside?: (decision: Decision) => void): void {
    const decision = this.#decide(input, texts);
    if (decision) this.#commit(() => alongside?.(decision));
  }

  #decide(input: Input, texts?: Text[]): Decision | undefined {
    return this.hasFailed ? undefined : this.guard(() => this.run.decide(input, texts));
  }

  /** Stores what has been decided, and then acts on it. */
  #commit(alongside?: () => void): void {
    this.guard(() => {
      const stored = this.run.store(() => {
        // A reader who sees that a task has ended must find its whole transcript.
        this.transcripts.flush();
        alongside?.();
      });
      if (stored === undefined) return;
      this.#act(stored);
      this.#stopIfDue();
    });
  }

  #act({ events, state, effects, deadline }: Decision): void {
    if (deadline === undefined) this.#alarm.clear();
    else if (deadline !== this.#deadline || !this.#alarm.isSet)
      this.#alarm.set(Math.min(deadline - this.clock.now(), CLOCK_CHECK_MS));
    this.#deadline = deadline;
    if (state.phase === 'running') this.rounds.begin();
    for (const effect of effects) void this.carryOut(effect);
    if (state.wakeAt !== undefined) this.rounds.end(this.untilAgentsStopped());
    this.announce(events);
  }

  /** The owner stays while there is work, a quota to wait for, or a question that it can put to a person. */
  #stopIfDue(): void {
    const { phase, wakeAt } = this.run.state;
    if (phase === 'running' || phase === 'ending' || wakeAt !== undefined) return;
    if (phase === 'waiting') {
      if (this.options.ask !== undefined) return;
      this.run.decide({ type: 'release' });
      const released = this.run.store();
      if (released) this.#act(released);
    }
    this.stop();
  }
}
