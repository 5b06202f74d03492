import { recordsOf, runGit, type Git } from './git.ts';

export interface IndexEntry {
  /** Relative to the folder that git ran in. */
  path: string;
  /** The id of its staged content. */
  id: string;
  isSubmodule: boolean;
  /** False if git was told not to look at the file, or it has a conflict: then `id` says nothing about it. */
  isWatched: boolean;
}

const SUBMODULE_MODE = '160000';

/** Git never stages such a path, but lists it from an index that something else has written. */
const LEAVES_WORK_TREE = /(^|\/)(\.{0,2}|\.git)(\/|$)/i;

export async function listIndex(git: Git): Promise<IndexEntry[]> {
  const entries = recordsOf(await runGit(git, ['ls-files', '-z', '-v', '--stage'])).map((record) => {
    const tab = record.indexOf('\t');
    const [tag, mode, id = ''] = record.slice(0, tab).split(' ');
    return { path: record.slice(tab + 1), id, isSubmodule: mode === SUBMODULE_MODE, isWatched: tag === 'H' };
  });
  return entries.filter(({ path }) => !LEAVES_WORK_TREE.test(path));
}

/** Files that are neither tracked nor ignored. A nested repository is listed as its folder. */
export async function listUntracked(git: Git): Promise<string[]> {
  const paths = recordsOf(await runGit(git, ['ls-files', '-z', '--others', '--exclude-standard']));
  return paths.map((path) => path.replace(/\/$/, ''));
}
