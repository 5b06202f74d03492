import { isDeepStrictEqual } from 'node:util';
import {
  continuedWork,
  earlierRunsInClone,
  memberCloneSite,
  runCloneSite,
  type CloneSite,
} from '@farero/history';
import { makesClones } from '@farero/planner';
import type { TaskRow } from '@farero/store';
import { hasOwnClone, roleOf, ROOT_TASK, type LiveTask, type SavedWork, type Work } from '@farero/workflows';
import type { HostPort } from '../host/host-port.ts';
import { WriterClone } from './writer-clone.ts';

/** Pushes saved work to a remote, where it outlasts this machine. */
export interface WorkPusher {
  /** Calls `save`, and gives the task's work as it is to be recorded. */
  push(task: string, save: () => Promise<Work | undefined>): Promise<Work | undefined>;
}

type Port = Pick<HostPort, 'engine' | 'run' | 'log' | 'request'>;

/** A run's private clones: the shared one of a `--worktree` run, and one for each conversation of a concurrent writer. */
export class RunClones {
  /** Present in a `--worktree` run. The root works there. */
  readonly shared: WriterClone | undefined;
  readonly #host: Port;
  readonly #pusher: WorkPusher | undefined;
  /** By conversation: how many attempts need a member's clone, and the latest task that owns it. */
  readonly #users = new Map<string, { count: number; task: string }>();

  constructor(host: Port, pusher: WorkPusher | undefined) {
    const { id, plan } = host.run;
    this.#host = host;
    this.#pusher = pusher;
    this.shared = plan.worktree ? this.#cloneAt(runCloneSite(host.engine.home, id, plan)) : undefined;
  }

  /** Whether the run may move to another machine, which would have only the pushed branches. */
  get isOnWorker(): boolean {
    return this.#pusher !== undefined;
  }

  /** Gives the clone of a member's task. Call `release` once for each call of this. */
  acquire({ id, conversation }: LiveTask): WriterClone {
    this.#users.set(conversation, { count: (this.#users.get(conversation)?.count ?? 0) + 1, task: id });
    return this.#cloneOf(conversation);
  }

  /** The last attempt to release the clone of a finished task parks it, which frees its disk space. */
  async release(conversation: string): Promise<void> {
    const { run, log } = this.#host;
    const users = this.#users.get(conversation);
    if (users === undefined || --users.count > 0) return;
    this.#users.delete(conversation);
    const isIdle = (): boolean =>
      run.state.ending === undefined &&
      !this.#users.has(conversation) &&
      !run.state.tasks.some((task) => task.conversation === conversation);
    if (!isIdle()) return;
    const clone = this.#cloneOf(conversation);
    try {
      const work = await this.save(clone, users.task);
      if (work && !work.unsaved) await clone.park(work, isIdle);
    } catch (error) {
      // Only space is lost: `collect` deals with the clone when the run ends.
      log.warn({ err: error }, 'could not park a private clone');
    }
  }

  /** Brings a clone's work to its branch, and records it as the task's work. */
  async save(clone: WriterClone, task: string): Promise<Work | undefined> {
    const { id, tasks, database, plan } = this.#host.run;
    const row = tasks.get(task);
    const before =
      task === ROOT_TASK
        ? earlierRunsInClone(database, plan)[0]?.tasks.get(ROOT_TASK)
        : continuedWork(tasks, row);
    const earlier = before?.work?.saved;
    const roles = [...new Set([...(earlier?.roles ?? []), ...(row ? this.#writersUnder(row) : [])])];
    const message = `Work of ${roles.join(', ') || 'the team'} in run ${id}`;
    // The next worker has only the branch to go on from.
    const keepsMixed = task === ROOT_TASK && this.isOnWorker;
    const save = (): Promise<Work | undefined> => clone.save({ message, roles, earlier, keepsMixed });
    const result = await (this.#pusher?.push(task, save) ?? save());
    if (result === undefined) return undefined;
    // A failure to save leaves the branch as it was.
    const saved = result.saved ?? (result.unsaved && row?.work?.saved);
    // Through JSON, so that an undefined field does not make it differ from the stored work.
    const work = JSON.parse(JSON.stringify({ ...result, saved })) as Work;
    if (isDeepStrictEqual(work, row?.work ?? {})) return work;
    if (result.saved && task !== ROOT_TASK) await this.#admit(result.saved);
    await this.#host.request({ type: 'record', event: { type: 'work.recorded', task, work } });
    return work;
  }

  async saveShared(): Promise<void> {
    if (this.shared) await this.save(this.shared, ROOT_TASK);
  }

  /** Saves every clone of an ending run, and removes members' clones that hold nothing unsaved. Follow-ups need the shared one. */
  async collect(): Promise<void> {
    const {
      run: { plan, tasks },
      log,
    } = this.#host;
    await this.saveShared();
    if (!plan.roles.some((role) => hasOwnClone(plan, role))) return;

    const writers = tasks.all().filter((task) => hasOwnClone(plan, roleOf(plan, task.role)));
    // The newest first, since a clone borrows objects from the one it was made from.
    const lastOfEach = [...new Map(writers.map((task) => [task.conversation, task.id]))].reverse();
    const needed = new Set<string | undefined>();
    for (const [conversation, task] of lastOfEach) {
      const clone = this.#cloneOf(conversation);
      const work = await this.save(clone, task);
      if (work?.unsaved)
        for (let at = tasks.get(task); at; at = tasks.get(at.parent ?? '')) needed.add(at.conversation);
      if (needed.has(conversation)) continue;
      await clone
        .remove()
        .catch((error: unknown) => log.warn({ err: error }, 'could not remove a private clone'));
    }
  }

  /** The person is sent to each clone that holds unsaved work, and will run git there. Call it once the agents are gone. */
  async disarmKept(): Promise<string[]> {
    const { plan, tasks } = this.#host.run;
    if (!makesClones(plan)) return [];
    const kept = new Set(
      tasks.all().flatMap(({ work, conversation }) => (work?.unsaved ? conversation : [])),
    );
    const clones = [...kept].flatMap((owner) =>
      owner === ROOT_TASK ? (this.shared ?? []) : this.#cloneOf(owner),
    );
    return (await Promise.all(clones.map((clone) => clone.disarm()))).flat();
  }

  /** A failure loses nothing: the work is on its branch, and only the parent's command to take it in will fail. */
  async #admit(saved: SavedWork): Promise<void> {
    await this.shared
      ?.admit(saved)
      .catch((error: unknown) => this.#host.log.warn({ err: error }, "could not pass on a member's work"));
  }

  /** The roles that may write and have worked in a task's clone. */
  #writersUnder(task: TaskRow): string[] {
    const { plan, tasks } = this.#host.run;
    const children = tasks
      .children(task.id, { offset: 0, limit: Number.MAX_SAFE_INTEGER })
      .filter((child) => !hasOwnClone(plan, roleOf(plan, child.role)));
    const hasWritten = task.startedAt !== undefined && !roleOf(plan, task.role).readOnly;
    return [...(hasWritten ? [task.role] : []), ...children.flatMap((child) => this.#writersUnder(child))];
  }

  #cloneOf(conversation: string): WriterClone {
    return this.#cloneAt(memberCloneSite(this.#host.engine.home, this.#host.run.id, conversation));
  }

  #cloneAt(site: CloneSite): WriterClone {
    return new WriterClone(this.#host.engine.home, this.#host.run.plan, site, this.isOnWorker);
  }
}
