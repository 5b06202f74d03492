import { FareroError } from '@farero/base';
import type { Git } from '../git/git.ts';
import { readCommits, type Commit } from './commits.ts';

export const START_MESSAGE = 'Record the uncommitted changes that the work starts from';

/** A clone as it was before any agent worked there. Plain JSON, to be kept out of the agent's reach. */
export interface Start {
  /** HEAD if the clone was clean, or else a commit on top of HEAD with its uncommitted and untracked files. */
  commit: string;
  /** The tree of the index, if something was staged. */
  staged?: string;
  /** The ignored files and outermost ignored folders. These paths, and those of `leftovers`, are raw. */
  ignored?: string[];
  /** The submodules and other repositories that stood at another commit than the index had. The paths are raw. */
  nestedHeads?: [path: string, entry: string][];
  /** The ids of its encrypted files, as plain text and as cipher text. */
  secrets?: string[];
  /** The plain ids of what `.worktreeinclude` brought, and of its untracked files that have a filter. */
  plainIds?: string[];
  /** By the file system's clock, in milliseconds. */
  time?: number;
  /** Ignored files that the engine's own commands have written since, with their change times. */
  leftovers?: [path: string, time: number][];
  /** The starts of the clones that this one was made from, nearest first. */
  outer?: Start[];
}

export interface StartCommits {
  start: Commit;
  /** HEAD at the start. Absent if there was no commit yet. */
  base?: Commit;
}

export async function readStart(git: Git, { commit }: Start): Promise<StartCommits> {
  const [start, parent] = await readCommits(git, [commit, `${commit}^`]);
  if (start?.id === commit) return { start, base: start.subject === START_MESSAGE ? parent : start };
  const message = `The clone ${git.cwd} does not have its start commit ${commit}.`;
  throw new FareroError('failed', 'unknown-start', message, {
    hint: 'Copy the files you need out of the clone.',
  });
}
