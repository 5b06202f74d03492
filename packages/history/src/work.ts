import { shellWord } from '@farero/base';
import type { TaskRow } from '@farero/store';
import { ROOT_TASK, type SavedWork } from '@farero/workflows';
import type { RunView } from './run-view.ts';

/** For one who has applied the work that a conversation had done by the end of an earlier task or run. */
export interface Increment {
  /** That task or run. */
  after: string;
  apply: string;
}

/**
 * Plumbing, so that no setting of the user's changes the patch. Unlike a merge, it works on a dirty checkout.
 * In a subfolder, git would pass over the files outside it and still succeed.
 */
export function applyCommand({ from, to }: Pick<SavedWork, 'from' | 'to'>): string {
  const patch = `git diff-tree -p --binary ${from.slice(0, 12)} ${to.slice(0, 12)}`;
  return `(cd "$(git rev-parse --show-toplevel)" && ${patch} | git apply)`;
}

/** For work that a worker has pushed. `from` may be on no branch. */
export function fetchCommand(remote: string, { branch }: SavedWork): string {
  const refs = `refs/farero/${branch}/*`;
  return ['git', 'fetch', remote, branch, `+${refs}:${refs}`].map(shellWord).join(' ');
}

/** Undefined unless there was earlier work, and `now` adds to it. */
export function incrementOf(
  now: SavedWork,
  after: string,
  before: SavedWork | undefined,
): Increment | undefined {
  if (before === undefined || before.count === 0 || before.to === now.to) return undefined;
  return { after, apply: applyCommand({ from: before.to, to: now.to }) };
}

/** What came of the run's private clones. Tasks of one conversation share a clone, so the last one speaks for it. */
export function workOf(
  tasks: TaskRow[],
  followed?: { id: string; root?: TaskRow },
): Pick<RunView, 'branches' | 'unsaved'> {
  const latest = [
    ...new Map(tasks.filter(({ work }) => work).map((task) => [task.conversation, task])).values(),
  ];
  return {
    branches: latest.flatMap(({ id, work }) => {
      if (work?.saved === undefined) return [];
      const increment =
        id === ROOT_TASK && followed && incrementOf(work.saved, followed.id, followed.root?.work?.saved);
      return { task: id, ...work.saved, apply: applyCommand(work.saved), ...(increment && { increment }) };
    }),
    unsaved: latest.flatMap(({ id, work }) => (work?.unsaved ? { task: id, ...work.unsaved } : [])),
  };
}
