import { nameSome, printableLine, shellWord } from '@farero/base';
import type { TaskRow } from '@farero/store';
import { ROOT_TASK, type SavedWork } from '@farero/workflows';
import type { Increment, RunView } from './run-view.ts';

/**
 * A shell command that applies saved work. It uses git's plumbing, so that no user setting changes the patch, and
 * it works on a dirty checkout. It starts at the top, since git silently skips files outside the current folder.
 */
export function applyCommand({ from, to, files }: Pick<SavedWork, 'from' | 'to' | 'files'>): string {
  const ends = `${from.slice(0, 12)} ${to.slice(0, 12)}`;
  const steps = ['cd "$(git rev-parse --show-toplevel)"', `git diff-tree -p --binary ${ends} | git apply`];
  // Git goes by the attributes from before the patch, so a file that gets its filter there arrives in stored form.
  if (files.some((file) => /(^|\/)\.gitattributes$/.test(file))) {
    const blob = `"${to.slice(0, 12)}:$1"`;
    const isStored = `test -f "$1" && test "$(git hash-object --no-filters -- "$1")" = "$(git rev-parse ${blob})"`;
    const smudge = `if ! test -L "$1" && ${isStored}; then git cat-file --filters ${blob} > "$1"; fi`;
    steps.push(`git diff-tree -r -z --name-only ${ends} | xargs -0 -n 1 sh -c '${smudge}' sh`);
  }
  return `(${steps.join(' && ')})`;
}

/** Fetches work that a worker has pushed, with the refs that hold its `from` commit, which may be on no branch. */
function fetchCommand(remote: string, { branch }: SavedWork): string {
  const refs = `refs/farero/${branch}/*`;
  return ['git', 'fetch', remote, branch, `+${refs}:${refs}`].map(shellWord).join(' ');
}

/** Undefined unless there was earlier work, and `now` adds to it. */
export function incrementOf(
  now: SavedWork,
  after: string,
  before: SavedWork | undefined,
): Increment | undefined {
  if (before === undefined || before.count === 0 || [before.to, now.since].includes(now.to)) return undefined;
  return { after, apply: applyCommand({ ...now, from: now.since ?? before.to }) };
}

/** The run's branches and unsaved clones. Tasks of one conversation share a clone, so only the last one counts. */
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

/** The summary's sentences about a run's branches and kept clones. */
export function describeWork({
  plan,
  branches,
  unsaved,
}: Pick<RunView, 'plan' | 'branches' | 'unsaved'>): string[] {
  const { remote } = plan.workspace;
  return [
    ...branches.flatMap((work) => {
      const { task, roles = [], uncarried, skippedHooks } = work;
      const authors =
        roles.length === 0 ? task : `${roles.join(', ')}${task === ROOT_TASK ? '' : ` (${task})`}`;
      return [
        `Branch ${work.branch} has the work of ${authors}: ${nameFiles(work.files, work.count)}`,
        uncarried &&
          `  Only runs apply brings these, since they are mixed with uncommitted changes: ${nameFiles(uncarried)}`,
        skippedHooks && `  farero did not run the repository's commit hooks: ${skippedHooks.join(', ')}`,
        remote && `  Fetch it: ${fetchCommand(remote.name, work)}`,
      ].flatMap((line) => line ?? []);
    }),
    ...unsaved.map(({ task, path, reason }) => `Work of ${task} is left in ${path}. ${reason}`),
  ];
}

/** The first few of `count` files, on one line. */
export function nameFiles(files: string[], count = files.length): string {
  return count === 0 ? 'none' : printableLine(nameSome(files, count));
}
