import { messageOf, waitAtMost } from '@farero/base';
import { showRun } from '@farero/history';
import { explainRefusal } from '@farero/plugins';
import { hasOwner, readRun, type Engine } from '@farero/store';
import { newRunId } from '../operations/ids.ts';
import { startChatRun, type ChatTask } from './chat-runs.ts';
import { describeRun, describeUnstarted, type ChatDelegation } from './describe-task.ts';

interface GivenTask {
  role: string;
  phase: 'starting' | 'started' | 'refused';
  failure?: string;
  /** The status with which the chat was last shown it. */
  shown?: ChatDelegation['status'];
}

/** The tasks that one chat has given. Each is a run, and has that run's id. */
export class ChatTasks {
  readonly #engine: Engine;
  readonly #given = new Map<string, GivenTask>();
  /** Runs start one at a time, so that each counts those before it against the limits. */
  #lastStart: Promise<unknown> = Promise.resolve();
  #isLeaving = false;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** A large checkout may take longer than `limitMs` to copy. The task is then `queued` until its run has started. */
  async give(task: ChatTask, limitMs: number): Promise<{ task: string; warnings: string[] }> {
    const [id, warnings] = [newRunId(), [] as string[]];
    const given: GivenTask = { role: task.role.selector, phase: 'starting' };
    this.#given.set(id, given);
    const start = this.#lastStart.then(() => this.#start(id, task, (text) => warnings.push(text)));
    this.#lastStart = start.then(
      () => (given.phase = 'started'),
      (error: unknown) =>
        Object.assign(given, { phase: 'refused', failure: explainRefusal(error) ?? messageOf(error) }),
    );
    await waitAtMost(limitMs, start).catch((error: unknown) => {
      this.#given.delete(id);
      throw error;
    });
    return { task: id, warnings };
  }

  /** The ids of the tasks that advance without a person, and of those that have stopped since they were last shown. */
  poll(): { open: string[]; stopped: string[] } {
    const { home, database } = this.#engine;
    const [open, stopped]: [string[], string[]] = [[], []];
    for (const [id, given] of this.#given) {
      if (given.shown === 'completed' || given.shown === 'failed' || given.shown === 'cancelled') continue;
      if (given.phase === 'starting' || hasOwner(home, id)) {
        given.shown = undefined;
        open.push(id);
        continue;
      }
      const row = readRun(database, id);
      // A run may have been pruned, or resumed and ended since it was shown as paused.
      const isNew = row ? given.shown === undefined || row.endedAt !== undefined : given.phase === 'refused';
      if (isNew) stopped.push(id);
    }
    return { open, stopped };
  }

  /** Also takes the id of a run that another chat started. */
  describe(id: string): ChatDelegation {
    const given = this.#given.get(id);
    if (given && readRun(this.#engine.database, id) === undefined)
      return describeUnstarted(id, given.role, given.failure);
    return describeRun(showRun(this.#engine, id));
  }

  markShown(delegations: ChatDelegation[]): void {
    for (const { task, status } of delegations) {
      const given = this.#given.get(task);
      if (given && status !== 'queued' && status !== 'running' && status !== 'waiting') given.shown = status;
    }
  }

  /** Whether the chat has left, so that no call should wait for a task any more. */
  get isLeaving(): boolean {
    return this.#isLeaving;
  }

  /** Resolves once every task has its run, or has been refused. The runs go on. */
  async leave(): Promise<void> {
    this.#isLeaving = true;
    await this.#lastStart;
  }

  #start(id: string, task: ChatTask, warn: (text: string) => void): Promise<void> {
    const earlier = [...this.#given].flatMap(([other, { phase }]) => (phase === 'started' ? other : []));
    const operation = { newRun: id, recordOnce: <Value>(_name: string, value: Value): Value => value };
    return startChatRun({ engine: this.#engine, warn, operation }, task, earlier);
  }
}
