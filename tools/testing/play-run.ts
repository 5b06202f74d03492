import { Journal, hashText, type Database, type Text } from '@farero/store';
import { decide, findTask, initialState, ROOT_TASK } from '@farero/workflows';
import type { Caller, Input, Plan, Reply, RunState, TextRef, Usage } from '@farero/workflows';

/** A task without a report fails. */
interface Part {
  report?: string;
  usage?: Usage;
  /** Its first model has an outage. */
  fallsBack?: boolean;
}

/** The root hands each of `members` to the plan's second role, one after another, and then does its own part. */
export interface Script extends Part {
  plan: Plan;
  members?: Part[];
  startedAt: number;
  /** The time from one input to the next. */
  stepMs: number;
  /** What happens in place of the root's part. `abandon` leaves the run as a killed owner would. */
  stop?: 'pause' | 'cancel' | 'abandon';
  /** Called before the root's part, to send inputs of the root's own. */
  meanwhile?: (player: Player) => void;
}

/** Stores a run as its owner would, through `decide` and `Journal`, but with no agent and in one transaction. */
export function playRun(database: Database, id: string, script: Script): void {
  const { members = [], stop } = script;
  // A root with no members to call on is not sent back for them.
  const plan: Plan = { ...script.plan, requirements: { ...script.plan.requirements, memberReported: true } };
  database.write(() => {
    const player = new Player(Journal.create(database, id, plan), { ...script, plan });
    player.send({ type: 'start', objective: player.name(plan.objective) });
    for (const [index, member] of members.entries()) {
      const job = { role: plan.roles[1]?.selector ?? '', prompt: player.name(`Look at part ${index + 1}.`) };
      const reply = player.send({ type: 'delegate', ...player.caller(ROOT_TASK), ...job });
      if (!('task' in reply) || reply.task === undefined)
        throw new Error(`Not delegated: ${JSON.stringify(reply)}`);
      player.send({ type: 'turnEnded', ...player.caller(ROOT_TASK) });
      player.play(reply.task, member);
    }
    script.meanwhile?.(player);
    if (stop === 'abandon') return;
    if (stop === undefined) player.play(ROOT_TASK, script);
    else player.send({ type: stop, reason: { code: 'requested', message: 'Stopped by request.' } });
    if (stop !== 'pause') player.send({ type: 'finish' });
  });
}

class Player {
  readonly #journal: Journal;
  readonly #script: Script;
  readonly #texts: Text[] = [];
  #state: RunState;
  #steps = 0;

  constructor(journal: Journal, script: Script) {
    this.#journal = journal;
    this.#script = script;
    this.#state = initialState(script.plan);
  }

  /** The text is stored with the next input. */
  name(text: string): TextRef {
    const named = hashText(text);
    this.#texts.push(named);
    return named.ref;
  }

  caller(task: string): Caller {
    return { task, attempt: findTask(this.#state, task)?.attemptCount ?? 0 };
  }

  send(input: Input, now = this.#script.startedAt + this.#script.stepMs * this.#steps++): Reply {
    const { events, state, reply } = decide(this.#script.plan, this.#state, input, now);
    this.#journal.append({ events, state, texts: this.#texts.splice(0) });
    this.#state = state;
    return reply;
  }

  play(task: string, { report, usage, fallsBack }: Part): void {
    if (fallsBack)
      this.send({
        type: 'failed',
        ...this.caller(task),
        failure: { kind: 'outage', message: 'Overloaded.' },
      });
    const confirmedModel = findTask(this.#state, task)?.attempt?.model.model ?? null;
    this.send({ type: 'connected', ...this.caller(task), session: `session-${task}`, confirmedModel });
    const message = report === undefined ? undefined : this.name(report);
    this.send({ type: 'turnEnded', ...this.caller(task), message, usage });
    // Asked for its report, or sent back, it at once does no better.
    while (findTask(this.#state, task))
      this.send({ type: 'turnEnded', ...this.caller(task), message }, this.#state.at);
  }
}
