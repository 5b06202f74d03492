import type { TaskRow } from '@farero/store';
import type { SavedWork } from '@farero/workflows';
import type { RunView } from './run-view.ts';

/** Plumbing, so that no setting of the user's changes the patch. Unlike a merge, it works on a dirty checkout. */
export function applyCommand({ from, to }: SavedWork): string {
  return `git diff-tree -p --binary ${from.slice(0, 12)} ${to.slice(0, 12)} | git apply`;
}

/** What came of the run's private clones. Tasks of one conversation share a clone, so the last one speaks for it. */
export function workOf(tasks: TaskRow[]): Pick<RunView, 'branches' | 'unsaved'> {
  const latest = [
    ...new Map(tasks.filter(({ work }) => work).map((task) => [task.conversation, task])).values(),
  ];
  return {
    branches: latest.flatMap(({ id, work }) =>
      work?.saved ? { task: id, ...work.saved, apply: applyCommand(work.saved) } : [],
    ),
    unsaved: latest.flatMap(({ id, work }) => (work?.unsaved ? { task: id, ...work.unsaved } : [])),
  };
}
