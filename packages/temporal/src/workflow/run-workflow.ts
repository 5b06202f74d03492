import {
  decide,
  follow,
  type Decision,
  type Input,
  type Plan,
  type Reply,
  type RunState,
} from '@farero/workflows';
import { condition, proxyLocalActivities, workflowInfo } from '@temporalio/workflow';
import type { Checkpoint, Entry, Message, SharedActivities } from '../protocol.ts';
import { parseMessage } from '../parse-signal.ts';
import { WorkerLease, type LeaseEnd } from './worker-lease.ts';

const MAX_LOSSES = 5;
const RUN_MOVED: Reply = { refusal: { code: 'run-moved', message: 'The run is no longer on this worker.' } };
const RUN_OWNED: Reply = { refusal: { code: 'run-owned', message: 'The run is being carried on already.' } };

const { record } = proxyLocalActivities<SharedActivities>({ startToCloseTimeout: '1 minute' });

/** Decides each input, records the events, and only then requests the effects. */
export class RunWorkflow {
  readonly #run: string;
  readonly #rules: Plan;
  readonly #current: Omit<Checkpoint, 'stint'>;
  #lease: WorkerLease | undefined;
  /** Decided, and not yet recorded. */
  readonly #events: Entry['events'] = [];
  /** The state before those events. */
  #recorded: RunState;

  constructor(run: string, rules: Plan, { stint, ...current }: Checkpoint) {
    this.#run = run;
    this.#rules = rules;
    this.#current = current;
    this.#recorded = current.state;
    this.#lease = stint && new WorkerLease({ run, stint: current.stints + 1 }, stint);
  }

  receive(signal: unknown): void {
    const message = parseMessage(signal);
    if (message) this.#current.inbox.push(message);
  }

  /** Gives the run's outcome, or undefined when it is time to continue as new. */
  async run(): Promise<string | undefined> {
    const current = this.#current;
    // A mirror that starts at this execution needs an entry with the run's status.
    if (current.state.phase !== 'planned') await this.#commit();
    while (this.#isBusy() || current.state.ending === undefined || current.inbox.length > 0) {
      const hasWork = (): boolean =>
        this.#next() !== -1 || this.#lease?.ending !== undefined || this.#isLong();
      // Deadlines wait while a worker is leaving, so that two workers never have the run.
      await (current.deadline === undefined || this.#lease?.isLeaving
        ? condition(hasWork)
        : condition(hasWork, Math.max(1, current.deadline - Date.now())));
      await this.#commit(this.#step());
      if (this.#isLong() && !this.#lease?.ending) return undefined;
    }
    return current.state.phase;
  }

  checkpoint(): Checkpoint {
    const stint = this.#lease?.checkpoint();
    // An unclaimed lease's number is skipped, or a late claim would share it with the next worker.
    const skipped = stint !== undefined && stint.queue === undefined ? 1 : 0;
    return { ...this.#current, stints: this.#current.stints + skipped, stint };
  }

  /** Declined offers also grow the history, so this is a reason to wake up. */
  #isLong(): boolean {
    return workflowInfo().continueAsNewSuggested && this.#current.state.ending === undefined;
  }

  #step(): Entry['answers'] {
    const next = this.#next();
    const [message] = next === -1 ? [] : this.#current.inbox.splice(next, 1);
    if (message) return { message: message.id, reply: this.#tryToAnswer(message) };
    if (this.#lease?.ending) this.#afterLease(this.#lease.ending);
    else this.#take({ type: 'tick' });
    return undefined;
  }

  /** The next message's index. A person's message waits while a worker is leaving. */
  #next(): number {
    return this.#current.inbox.findIndex(({ stint }) => stint !== undefined || !this.#lease?.isLeaving);
  }

  /** An uncaught error would recur on every retry, and the run could not even be cancelled. */
  #tryToAnswer(message: Message): Reply {
    try {
      return this.#answer(message);
    } catch (error) {
      const refusal: Reply['refusal'] = {
        code: 'bad-message',
        message: `A message could not be taken: ${String(error)}`,
      };
      // The lease is ended, or the message's turn would stay open for ever.
      if (message.stint !== undefined && this.#lease) this.#lease.ending ??= { fault: refusal.message };
      return { refusal };
    }
  }

  #answer({ stint, queue, input }: Message): Reply {
    if (stint !== undefined && stint !== this.#lease?.id.stint) return RUN_MOVED;
    if (input === undefined) return queue !== undefined && this.#lease?.assign(queue) ? {} : RUN_MOVED;
    const { state, left } = this.#current;
    if (this.#isBusy()) return input.type === 'resume' ? RUN_OWNED : this.#take(input);
    if (state.phase === 'planned' || state.ending) return this.#take(input);

    if (input.type === 'resume') return this.#resume(input);
    if (input.type === 'answer' || input.type === 'cancel')
      return this.#resume({ type: 'resume', first: [input] });
    if (input.type !== 'send') return this.#take(input);
    left.push(input);
    return {};
  }

  /** If the resume is refused, the run stays stopped and keeps its messages. */
  #resume(input: Extract<Input, { type: 'resume' }>): Reply {
    const decision = this.#decide({ ...input, first: [...this.#current.left, ...(input.first ?? [])] });
    if (decision.reply.refusal) return decision.reply;
    this.#current.left = [];
    return this.#adopt(decision);
  }

  #afterLease(ending: LeaseEnd): void {
    const current = this.#current;
    current.lastQueue = current.state.phase === 'running' ? undefined : this.#lease?.checkpoint().queue;
    this.#endLease();
    if (current.state.phase !== 'running') return;
    current.losses += 1;
    const message =
      ending.fault ??
      (current.losses >= MAX_LOSSES ? `${MAX_LOSSES} workers in a row lost the run.` : undefined);
    if (message !== undefined) current.losses = 0;
    this.#take({
      type: 'resume',
      first: message === undefined ? [] : [{ type: 'pause', reason: { code: 'worker-failed', message } }],
    });
  }

  #endLease(): void {
    this.#lease?.cancel();
    this.#lease = undefined;
    this.#current.stints += 1;
  }

  #take(input: Input): Reply {
    return this.#adopt(this.#decide(input));
  }

  #decide(input: Input): Decision {
    return decide(this.#rules, this.#current.state, input, Date.now());
  }

  #adopt({ events, state, reply }: Decision): Reply {
    this.#current.state = state;
    this.#events.push(...events);
    return reply;
  }

  async #commit(answers?: Entry['answers']): Promise<void> {
    const current = this.#current;
    if (current.state.phase === 'waiting') this.#take({ type: 'release' });
    if (current.state.phase !== 'running' && this.#lease?.isAssigned === false) this.#endLease();
    // With no worker there is no agent to wait for, and all work is on the branch.
    if (current.state.phase === 'ending' && this.#lease === undefined) this.#take({ type: 'finish' });
    const entry = { events: this.#events.splice(0), answers, stints: current.stints, busy: this.#isBusy() };
    // In a replay, `record` gives what the history holds. Going on from that, and not from what was just decided,
    // lets a release with other rules take over a run that is in flight.
    const { events } = await record(entry);
    const { state, effects, deadline } = follow(this.#rules, this.#recorded, events, Date.now());
    this.#recorded = state;
    Object.assign(current, { state, deadline });
    if (events.some(({ type }) => type === 'turn.ended')) current.losses = 0;

    const { phase, seq } = state;
    if (phase === 'running')
      this.#lease ??= new WorkerLease(
        { run: this.#run, stint: current.stints + 1 },
        { orders: [] },
        current.lastQueue,
      );
    for (const effect of effects) this.#lease?.request({ seq, effect });
    if (phase !== 'running' && phase !== 'ending' && this.#lease?.isLeaving === false) {
      this.#lease.request({ seq, effect: { type: 'leave' } });
    }
  }

  #isBusy(): boolean {
    const { phase, wakeAt } = this.#current.state;
    return this.#lease !== undefined || phase === 'running' || wakeAt !== undefined;
  }
}
