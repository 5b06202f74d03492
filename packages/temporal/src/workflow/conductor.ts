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
import { messageIn } from '../well-formed.ts';
import { Stint, type Ending } from './stint.ts';

const MOST_LOSSES = 5;
const OVER: Reply = { refusal: { code: 'run-moved', message: 'The run is no longer on this worker.' } };
const RUNNING: Reply = { refusal: { code: 'run-owned', message: 'The run is being carried on already.' } };

const { record } = proxyLocalActivities<SharedActivities>({ startToCloseTimeout: '1 minute' });

/** Carries a run forward: each input is decided and recorded, and only then are its effects ordered. */
export class Conductor {
  readonly #run: string;
  readonly #rules: Plan;
  readonly #now: Omit<Checkpoint, 'stint'>;
  #stint: Stint | undefined;
  /** Decided, and not yet recorded. */
  readonly #events: Entry['events'] = [];
  /** The state before those events. */
  #recorded: RunState;

  constructor(run: string, rules: Plan, { stint, ...now }: Checkpoint) {
    this.#run = run;
    this.#rules = rules;
    this.#now = now;
    this.#recorded = now.state;
    this.#stint = stint && new Stint({ run, stint: now.stints + 1 }, stint);
  }

  receive(signal: unknown): void {
    const message = messageIn(signal);
    if (message) this.#now.inbox.push(message);
  }

  /** Gives the run's outcome, or nothing if the history has grown long enough for a new one. */
  async conduct(): Promise<string | undefined> {
    const now = this.#now;
    // A reader that begins at this execution must learn where the run stands.
    if (now.state.phase !== 'planned') await this.#commit();
    while (this.#isBusy() || now.state.ending === undefined || now.inbox.length > 0) {
      const hasWork = (): boolean =>
        this.#next() !== -1 || this.#stint?.ending !== undefined || this.#isLong();
      // A wait for a quota does not end while a worker is leaving, so that no two ever have the run.
      await (now.deadline === undefined || this.#stint?.isLeaving
        ? condition(hasWork)
        : condition(hasWork, Math.max(1, now.deadline - Date.now())));
      await this.#commit(this.#step());
      if (this.#isLong() && !this.#stint?.ending) return undefined;
    }
    return now.state.phase;
  }

  checkpoint(): Checkpoint {
    const stint = this.#stint?.checkpoint();
    // A worker that is just taking the run would otherwise share its stint with the next one.
    const skipped = stint !== undefined && stint.queue === undefined ? 1 : 0;
    return { ...this.#now, stints: this.#now.stints + skipped, stint };
  }

  /** A history also grows with no message, while the run is offered to workers that cannot take it. */
  #isLong(): boolean {
    return workflowInfo().continueAsNewSuggested && this.#now.state.ending === undefined;
  }

  #step(): Entry['answers'] {
    const next = this.#next();
    const [message] = next === -1 ? [] : this.#now.inbox.splice(next, 1);
    if (message) return { message: message.id, reply: this.#tryToAnswer(message) };
    if (this.#stint?.ending) this.#afterStint(this.#stint.ending);
    else this.#take({ type: 'tick' });
    return undefined;
  }

  /** A person waits while a worker is leaving, so that no two ever have the run. */
  #next(): number {
    return this.#now.inbox.findIndex(({ stint }) => stint !== undefined || !this.#stint?.isLeaving);
  }

  /** An error that left the workflow would come again at every try, and the run could not even be cancelled. */
  #tryToAnswer(message: Message): Reply {
    try {
      return this.#answer(message);
    } catch (error) {
      const refusal: Reply['refusal'] = {
        code: 'bad-message',
        message: `A message could not be taken: ${String(error)}`,
      };
      // The turn that it speaks of would otherwise stay open for ever.
      if (message.stint !== undefined && this.#stint) this.#stint.ending ??= { stuck: refusal.message };
      return { refusal };
    }
  }

  #answer({ stint, queue, input }: Message): Reply {
    if (stint !== undefined && stint !== this.#stint?.name.stint) return OVER;
    if (input === undefined) return queue !== undefined && this.#stint?.settleOn(queue) ? {} : OVER;
    const { state, left } = this.#now;
    if (this.#isBusy()) return input.type === 'resume' ? RUNNING : this.#take(input);
    if (state.phase === 'planned' || state.ending) return this.#take(input);

    switch (input.type) {
      case 'send':
        left.push(input);
        return {};
      case 'resume':
        return this.#resume(input);
      case 'answer':
      case 'cancel':
        return this.#resume({ type: 'resume', first: [input] });
      default:
        return this.#take(input);
    }
  }

  /** A request that is refused leaves the run standing. */
  #resume(input: Extract<Input, { type: 'resume' }>): Reply {
    const decision = this.#decide({ ...input, first: [...this.#now.left, ...(input.first ?? [])] });
    if (decision.reply.refusal) return decision.reply;
    this.#now.left = [];
    return this.#adopt(decision);
  }

  #afterStint(ending: Ending): void {
    const now = this.#now;
    now.lastQueue = now.state.phase === 'running' ? undefined : this.#stint?.checkpoint().queue;
    this.#endStint();
    if (now.state.phase !== 'running') return;
    now.losses += 1;
    const message =
      ending.stuck ??
      (now.losses >= MOST_LOSSES ? `${MOST_LOSSES} workers in a row lost the run.` : undefined);
    if (message !== undefined) now.losses = 0;
    this.#take({
      type: 'resume',
      first: message === undefined ? [] : [{ type: 'pause', reason: { code: 'worker-failed', message } }],
    });
  }

  #endStint(): void {
    this.#stint?.cancel();
    this.#stint = undefined;
    this.#now.stints += 1;
  }

  #take(input: Input): Reply {
    return this.#adopt(this.#decide(input));
  }

  #decide(input: Input): Decision {
    return decide(this.#rules, this.#now.state, input, Date.now());
  }

  #adopt({ events, state, reply }: Decision): Reply {
    this.#now.state = state;
    this.#events.push(...events);
    return reply;
  }

  async #commit(answers?: Entry['answers']): Promise<void> {
    const now = this.#now;
    if (now.state.phase === 'waiting') this.#take({ type: 'release' });
    if (now.state.phase !== 'running' && this.#stint?.isPlaced === false) this.#endStint();
    // With no worker there is no agent to wait for, and all work is on the branch.
    if (now.state.phase === 'ending' && this.#stint === undefined) this.#take({ type: 'finish' });
    const entry = { events: this.#events.splice(0), answers, stints: now.stints, busy: this.#isBusy() };
    // In a replay, `record` gives what the history holds. Going on from that, and not from what was just decided,
    // lets a release with other rules take over a run that is in flight.
    const { events } = await record(entry);
    const { state, effects, deadline } = follow(this.#rules, this.#recorded, events, Date.now());
    this.#recorded = state;
    Object.assign(now, { state, deadline });
    if (events.some(({ type }) => type === 'turn.ended')) now.losses = 0;

    const { phase, seq } = state;
    if (phase === 'running')
      this.#stint ??= new Stint({ run: this.#run, stint: now.stints + 1 }, { orders: [] }, now.lastQueue);
    for (const effect of effects) this.#stint?.order({ seq, effect });
    if (phase !== 'running' && phase !== 'ending' && this.#stint?.isLeaving === false) {
      this.#stint.order({ seq, effect: { type: 'leave' } });
    }
  }

  #isBusy(): boolean {
    const { phase, wakeAt } = this.#now.state;
    return this.#stint !== undefined || phase === 'running' || wakeAt !== undefined;
  }
}
