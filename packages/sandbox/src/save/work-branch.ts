import { join } from 'node:path';
import { FareroError } from '@farero/base';
import { gitFoldersOf } from '../git/git-folders.ts';
import { gitErrorOf, gitLines, tryGit, type Git } from '../git/git.ts';
import { pathsIn, textOf } from '../paths.ts';
import type { ChangeEnds } from './change-ends.ts';

interface SavedRefs extends ChangeEnds {
  tip: string;
}

interface Ref {
  id: string;
  tree: string;
  parents: string;
  isCheckedOut: boolean;
}

/** The newest branch of a piece of work. */
export interface WorkBranch {
  name: string;
  /** The name to take if this branch must not move. */
  nextName: string;
  tip?: Ref;
  /** What the last save from the same start put on the branch. */
  saved?: Omit<SavedRefs, 'tip'> & { tip: Ref };
  start: string;
  /** Commits that the repository has. */
  known: string[];
}

export async function findBranch(git: Git, wanted: string, start: string): Promise<WorkBranch> {
  const format =
    '--format=%(refname)%00%(objectname)%00%(tree)%00%(parent)%00%(if)%(worktreepath)%(then)*%(end)';
  const patterns = ['refs/heads', `refs/farero/${wanted}`, `refs/farero/${wanted}-v*/*`];
  const refs = new Map<string, Ref>();
  for (const line of await gitLines(git, ['for-each-ref', format, ...patterns])) {
    const [name = '', id = '', tree = '', parents = '', mark] = line.split('\0');
    refs.set(name, { id, tree, parents, isCheckedOut: mark === '*' });
  }

  const isTaken = (name: string): boolean =>
    refs.has(`refs/heads/${name}`) || refs.has(`refs/farero/${name}/to`);
  let [name, next] = [wanted, 2];
  while (isTaken(`${wanted}-v${next}`)) name = `${wanted}-v${next++}`;
  const [from, to, since, tip] = ['from', 'to', 'since', `tip-${start}`].map((end) =>
    refs.get(`refs/farero/${name}/${end}`),
  );
  // A save by release 0.1 has no ref for its tip, and `from` is its start.
  const last = tip ?? (from?.id === start ? to : undefined);
  return {
    name,
    nextName: `${wanted}-v${next}`,
    tip: refs.get(`refs/heads/${name}`),
    saved: from && to && last && { from: from.id, to: to.id, since: since?.id, tip: last },
    start,
    known: [...new Set([...refs.values()].map(({ id }) => id))],
  };
}

/** Points the branch at the new tip, or a new one if the person has changed it or is using it. Returns the name. */
export async function moveBranch(git: Git, branch: WorkBranch, now: SavedRefs): Promise<string> {
  const { tip, saved, start } = branch;
  const isThere = tip?.id === now.tip && saved?.tip.id === now.tip;
  if (isThere && saved.from === now.from && saved.to === now.to && saved.since === now.since)
    return branch.name;
  const mayMove =
    !tip ||
    isThere ||
    (tip.id === saved?.tip.id && !tip.isCheckedOut && !isBeingRebased(git.cwd, branch.name));
  const name = mayMove ? branch.name : branch.nextName;
  // One transaction, which fails if the branch has changed since it was read.
  const commands = [
    tip && mayMove
      ? `update refs/heads/${name}\0${now.tip}\0${tip.id}\0`
      : `create refs/heads/${name}\0${now.tip}\0`,
    ...Object.entries({ from: now.from, to: now.to, since: now.since, [`tip-${start}`]: now.tip }).map(
      ([end, id]) =>
        id ? `update refs/farero/${name}/${end}\0${id}\0\0` : `delete refs/farero/${name}/${end}\0\0`,
    ),
  ];
  const args = ['update-ref', '--no-deref', '-m', 'farero: save work', '-z', '--stdin'];
  const result = await tryGit(git, args, { input: commands.join('') });
  if (result.code === 0) return name;
  const message = `Cannot save work as the branch ${name} in ${git.cwd}: ${gitErrorOf(result)}`;
  throw new FareroError('failed', 'branch-unavailable', message, {
    hint: 'The work is still in its clone. Rename the branch that is in the way, or let the other git command finish.',
  });
}

/** HEAD is detached during a rebase, so git does not list the branch as checked out. */
function isBeingRebased(root: string, name: string): boolean {
  const common = gitFoldersOf(root)?.common;
  if (common === undefined) return false;
  return [common, ...pathsIn(join(common, 'worktrees'))]
    .flatMap((folder) => ['rebase-merge', 'rebase-apply'].map((state) => join(folder, state, 'head-name')))
    .some((file) => textOf(file).trim() === `refs/heads/${name}`);
}
