import { once } from 'node:events';
import { recordOf, startTracing } from '@farero/history';
import { startHeartbeat } from '@farero/sandbox';
import type { Text } from '@farero/store';
import type { Decision, Input, Reply } from '@farero/workflows';
import { Alarm } from '../host/clock.ts';
import { Host, RUN_STOPPED } from '../host/host.ts';
import { recordChanges } from '../workspace/changes.ts';
import { canChangeCheckout } from '../workspace/keep-checkout.ts';
import { OwnedRun } from './owned-run.ts';
import { SteeringInbox } from './steering-inbox.ts';
import { WorkspaceWatch } from './workspace-watch.ts';

/** Timers stand still while the machine sleeps, so a far deadline is checked this often. */
const CLOCK_CHECK_MS = 60_000;

/** Hosts a run in this process: each input is decided and stored, and only then are its effects carried out. */
export class LocalHost extends Host<OwnedRun> {
  readonly #alarm = new Alarm(this.clock, () => this.dispatch({ type: 'tick' }));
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
      this.#alarm.clear();
      // If the workspace was replaced, the files that are there now are not the run's changes.
      if (!this.#workspace.isLost) await recordChanges(this);
      stopHeartbeat?.();
      await stopTracing();
    });
  }

  request(input: Input, texts?: Text[]): Promise<Reply> {
    this.#workspace.check();
    return Promise.resolve(this.decide(input, texts));
  }

  /** `alongside` runs in the transaction that stores the decision. */
  decide(input: Input, texts?: Text[], alongside?: (decision: Decision) => void): Reply {
    if (this.hasFailed) return RUN_STOPPED;
    let reply = RUN_STOPPED;
    this.guard(() => {
      const decision = this.run.commit(input, texts, (made) => {
        // A reader who sees that a task has ended must find its whole transcript.
        this.transcripts.flush();
        alongside?.(made);
      });
      ({ reply } = decision);
      this.#act(decision);
      this.#stopIfDue();
    });
    return reply;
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
      this.#act(this.run.commit({ type: 'release' }));
    }
    this.stop();
  }
}
