import { isDeepStrictEqual } from 'node:util';
import { continuedWork, earlierRuns, memberCloneSite, runCloneSite } from '@farero/history';
import type { Workspace } from '@farero/sandbox';
import type { TaskRow } from '@farero/store';
import { hasOwnClone, roleOf, ROOT_TASK, type Work } from '@farero/workflows';
import type { Host } from '../host/host.ts';
import { WriterClone } from './writer-clone.ts';

/** Takes saved work to where it outlasts this machine. */
export interface WorkPusher {
  /** Calls `save`, and gives the task's work as it is to be recorded. */
  ship(task: string, save: () => Promise<Work | undefined>): Promise<Work | undefined>;
}

export function runClone({ engine, run, shipper }: Host): WriterClone | undefined {
  return run.plan.worktree
    ? new WriterClone(
        engine.home,
        run.plan,
        runCloneSite(engine.home, run.id, run.plan),
        shipper !== undefined,
      )
    : undefined;
}

export function memberClone({ engine, run, shipper }: Host, conversation: string): WriterClone {
  return new WriterClone(
    engine.home,
    run.plan,
    memberCloneSite(engine.home, run.id, conversation),
    shipper !== undefined,
  );
}

/** Where the root works. */
export async function sharedWorkspace(host: Host): Promise<Workspace> {
  const { workspace } = host.run.plan;
  return (await runClone(host)?.make(workspace))?.workspace ?? workspace;
}

/** Brings a clone's work to its branch, and records that as the task's. */
export async function recordWork(host: Host, clone: WriterClone, task: string): Promise<Work | undefined> {
  const { id, database, plan, tasks } = host.run;
  const row = tasks.get(task);
  const before =
    task === ROOT_TASK ? earlierRuns(database, plan)[0]?.tasks.get(ROOT_TASK) : continuedWork(tasks, row);
  const earlier = before?.work?.saved;
  const roles = [...new Set([...(earlier?.roles ?? []), ...(row ? writersUnder(host, row) : [])])];
  const message = `Work of ${roles.join(', ') || 'the team'} in run ${id}`;
  // The next worker has only the branch to go on from.
  const keepsMixed = task === ROOT_TASK && host.shipper !== undefined;
  const save = (): Promise<Work | undefined> => clone.save({ message, roles, earlier, keepsMixed });
  const now = await (host.shipper?.ship(task, save) ?? save());
  // A failure to save leaves the branch as it was.
  const work =
    now &&
    (JSON.parse(JSON.stringify({ ...now, saved: now.saved ?? (now.unsaved && row?.work?.saved) })) as Work);
  if (work && !isDeepStrictEqual(work, row?.work ?? {})) {
    await host.request({ type: 'record', event: { type: 'work.recorded', task, work } });
  }
  return work;
}

/** The roles that may write and have worked in a task's clone. */
function writersUnder(host: Host, task: TaskRow): string[] {
  const { plan, tasks } = host.run;
  const children = tasks
    .children(task.id, { offset: 0, limit: Number.MAX_SAFE_INTEGER })
    .filter((child) => !hasOwnClone(plan, roleOf(plan, child.role)));
  const hasWritten = task.startedAt !== undefined && !roleOf(plan, task.role).readOnly;
  return [...(hasWritten ? [task.role] : []), ...children.flatMap((child) => writersUnder(host, child))];
}

export async function saveRunClone(host: Host): Promise<void> {
  const shared = runClone(host);
  if (shared) await recordWork(host, shared, ROOT_TASK);
}

/** Saves every clone of an ending run. A member's goes if nothing is lost with it; the run's stays for a follow-up. */
export async function collectWork(host: Host): Promise<void> {
  const { plan, tasks } = host.run;
  await saveRunClone(host);
  if (!plan.roles.some((role) => hasOwnClone(plan, role))) return;

  const writers = tasks.all().filter((task) => hasOwnClone(plan, roleOf(plan, task.role)));
  // The newest first, since a clone borrows objects from the one it was made from.
  const lastOfEach = [...new Map(writers.map((task) => [task.conversation, task.id]))].reverse();
  const needed = new Set<string | undefined>();
  for (const [conversation, task] of lastOfEach) {
    const clone = memberClone(host, conversation);
    const work = await recordWork(host, clone, task);
    if (work?.unsaved)
      for (let at = tasks.get(task); at; at = tasks.get(at.parent ?? '')) needed.add(at.conversation);
    if (needed.has(conversation)) continue;
    await clone
      .remove()
      .catch((error: unknown) => host.log.warn({ err: error }, 'could not remove a private clone'));
  }
}
