import { messageOf } from '@farero/base';
import { isSkipped, type ChangedFile } from './changed-file.ts';
import { git } from './git.ts';

/** The working tree as it differs from a commit: committed, staged, unstaged and untracked work together. */
export interface Change {
  root: string;
  /** Absent when there is no commit yet, and every file is new. */
  base: string | undefined;
  /** Nothing differed from the given base, so the last commit is reviewed instead. */
  isLastCommit?: true;
  /** Deleted files are left out. */
  files: ChangedFile[];
  /** Files that the rules cannot read. */
  skipped: ChangedFile[];
}

export class NothingToReview extends Error {}

/** One record of `git diff --raw -z`: the old mode, the old blob, and the last of one or two paths. */
const RAW_RECORD = /:(\d+) \d+ (\w+) \w+ (?:[RC]\d+\0[^\0]+|[A-Z]\d*)\0([^\0]+)\0/g;

export async function findChange(cwd: string, given: string | undefined): Promise<Change> {
  const root = await findRoot(cwd);
  const change = await compare(root, await findBase(root, given));
  const isEmpty = change.files.length + change.skipped.length === 0;
  if (!isEmpty || change.base === undefined || change.base !== (await findCommit(root, 'HEAD')))
    return change;
  return { ...(await compare(root, await findCommit(root, 'HEAD~1'))), isLastCommit: true };
}

async function compare(root: string, base: string | undefined): Promise<Change> {
  const tracked = base === undefined ? [] : await listDiffering(root, base);
  const unborn = base === undefined ? ['--cached', '--deduplicate'] : [];
  const others = await git(root, ['ls-files', '-z', '--others', '--exclude-standard', ...unborn], 'latin1');
  const names = others.split('\0').slice(0, -1);
  const change: Change = { root, base, files: [], skipped: [] };
  for (const file of [...tracked, ...names.map((name) => ({ path: Buffer.from(name, 'latin1') }))])
    (isSkipped(root, file) ? change.skipped : change.files).push(file);
  return change;
}

async function findRoot(cwd: string): Promise<string> {
  try {
    return (await git(cwd, ['rev-parse', '--show-toplevel'])).replace(/\n$/, '');
  } catch (error) {
    if (!messageOf(error).includes('not a git repository')) throw error;
    throw new NothingToReview('This folder is not a git repository, so it has no change to review.');
  }
}

async function findBase(root: string, given: string | undefined): Promise<string | undefined> {
  const commit = await findCommit(root, given ?? 'HEAD');
  if (commit !== undefined || given === undefined) return commit;
  throw new Error(`The base ${given} is not a commit of this repository.`);
}

async function findCommit(root: string, name: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`];
  return (await git(root, args)).trim() || undefined;
}

async function listDiffering(root: string, base: string): Promise<ChangedFile[]> {
  // Each flag pins something that the user's git config could change.
  const flags = ['--raw', '-z', '--no-abbrev', '--no-color', '--find-renames', '--ignore-submodules=all'];
  const args = ['-c', 'diff.autoRefreshIndex=true', 'diff', ...flags, '--diff-filter=d', base, '--'];
  const raw = await git(root, args, 'latin1');
  return Array.from(raw.matchAll(RAW_RECORD), ([, mode = '', blob, name = '']) => ({
    path: Buffer.from(name, 'latin1'),
    // Only a regular file has lines: not a link, a submodule, or the mode 000000 of a new file.
    baseBlob: mode.startsWith('100') ? blob : undefined,
  }));
}
