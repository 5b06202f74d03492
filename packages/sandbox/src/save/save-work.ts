import { FareroError } from '@farero/base';
import { recordsOf, runGit, type Git } from '../git/git.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { commitTree, readCommits } from './commits.ts';
import { settleFiltered } from './filtered-files.ts';
import { leavesWorkBehind } from './left-behind.ts';
import { rootOf, withClone, type WorkOptions } from './open-clone.ts';
import { sendObjects } from './send-objects.ts';
import { notesOf, readNotes } from './start-notes.ts';
import { findBranch, moveBranch } from './work-branch.ts';
import { readWorkTree, writeTree } from './work-tree.ts';

export interface SaveOptions extends WorkOptions {
  /** From `markStart`. */
  start: string;
  branch: string;
  /** For the commit that holds what the agent left uncommitted. */
  message: string;
}

export interface SavedWork {
  /** The name asked for, or that with `-v2`, `-v3` and so on if the person has changed that branch or is using it. */
  branch: string;
  /** The start. */
  from: string;
  /** The branch's tip. */
  to: string;
  /** The paths that differ between `from` and `to`, relative to the root. */
  files: string[];
}

export interface SaveResult {
  /** Absent if the agent has changed nothing and committed nothing. */
  saved?: SavedWork;
  /** False if removing the clone would lose something that is not on the branch. */
  complete: boolean;
}

/** Brings a clone's work into `repository` as a branch. It writes nothing in the clone, and may be repeated. */
export async function saveWork(
  clone: Workspace,
  repository: Workspace,
  options: SaveOptions,
): Promise<SaveResult> {
  const { start, message, env = process.env } = options;
  const host: Git = { cwd: rootOf(repository), env, variables: { GIT_NO_REPLACE_OBJECTS: '1' } };
  return withClone(clone, { ...options, writable: false }, async (open) => {
    const { git } = open;
    const notes = await readNotes(open.gitDir, start);
    const work = await readWorkTree(open, notesOf(notes, 'untracked'));
    await settleFiltered(git, work, notes);
    const tree = await writeTree(git, work);
    const commits = await readCommits(git, [start, ...(work.head ? [work.head] : [])]);
    const [from, head] = [start, work.head].map((id) => commits.find((commit) => commit.id === id));
    if (from === undefined) throw unknownStart(start, git.cwd);
    const complete = !(await leavesWorkBehind(open, work, notes));

    const branch = await findBranch(host, options.branch, start);
    const { saved, tip } = branch;
    const parent = head?.id ?? '';
    const isUntouched = tree === from.tree && (parent === from.id || parent === from.parents);
    if (isUntouched && !(saved && tip)) return { complete };

    let to: string;
    if (head?.tree === tree) to = head.id;
    else if (saved?.tree === tree && saved.parents === parent) to = saved.id;
    else to = await commitTree(git, { tree, parent, message });

    if (to !== saved?.id) {
      const known = [...branch.known, ...(repository.commit ? [repository.commit] : [])];
      await sendObjects(open, host, { commits: [start, to], known });
    }
    const name = to === saved?.id && to === tip?.id ? branch.name : await moveBranch(host, branch, start, to);
    const compare = ['diff-tree', '-r', '-z', '--name-only', '--ignore-submodules=none', start, to, '--'];
    return {
      saved: { branch: name, from: start, to, files: recordsOf(await runGit(host, compare)) },
      complete,
    };
  });
}

function unknownStart(start: string, root: string): FareroError {
  return new FareroError(
    'failed',
    'unknown-start',
    `The clone ${root} does not have its start commit ${start}.`,
    {
      hint: 'Copy the files you need out of the clone.',
    },
  );
}
