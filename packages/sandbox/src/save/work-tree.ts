import { utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gitValue, runGit, runRaw, type Git } from '../git/git.ts';
import { SUBMODULE } from '../git/list-files.ts';
import { isSubmodule, listIndex, NO_FILE, type Entries } from '../git/trees.ts';
import { namesIn } from '../paths.ts';
import { fileAt, isTreePath, parentOf, statsAt, statsInTree } from '../raw-paths.ts';
import { readCommits } from './commits.ts';
import { damagedClone, type OpenClone } from './open-clone.ts';
import { readPlainFile } from './plain-file.ts';
import { setEntries } from './temporary-index.ts';

/** How the files of a clone differ from its index. */
export interface WorkTree {
  head?: string;
  index: Entries;
  /** Files to read again, new ones included. */
  changed: Set<string>;
  /** Entries to set without reading a file. */
  settled: Entries;
  /** Submodules and other repositories. Git is never started in one, where it would run that one's filters. */
  nested: Set<string>;
  /** Those of `nested` that the index lacks, or has at another commit. */
  unstaged: Set<string>;
}

const ABSENT = '000000';
const STATUS = [
  ...['status', '--porcelain=2', '-z', '--branch', '--no-ahead-behind', '--no-renames'],
  ...['--untracked-files=all', '--ignore-submodules=dirty'],
];

/** `tracked` are files to follow even if they are ignored by now. */
export async function readWorkTree(clone: OpenClone, tracked: Entries = new Map()): Promise<WorkTree> {
  const { git } = clone;
  const index = await prepareIndex(clone, tracked);
  const work: WorkTree = {
    index,
    changed: new Set(),
    settled: new Map(),
    nested: findNested(git, index),
    unstaged: new Set(),
  };
  for (const record of await runRaw(git, STATUS)) {
    const [kind, ...fields] = record.split(' ');
    if (kind === '#' && fields[0] === 'branch.oid' && fields[1] !== '(initial)') work.head = fields[1];
    if (kind === '?' && record.endsWith('/')) work.unstaged.add(record.slice(2, -1));
    else if (kind === '?') work.changed.add(record.slice(2));
    if (kind !== '1' || fields[0]?.endsWith('.')) continue;

    const [, , , staged, found, , , ...name] = fields;
    const path = name.join(' ');
    if (found === SUBMODULE) work.unstaged.add(path);
    if (found !== SUBMODULE && found !== ABSENT) work.changed.add(path);
    else if (found !== staged) work.settled.set(path, NO_FILE);
  }
  for (const path of work.unstaged) work.nested.add(path);
  return work;
}

export async function writeTree(clone: OpenClone, { changed, settled }: WorkTree): Promise<string> {
  const { git } = clone;
  await setEntries(clone, settled);
  const paths = [...changed].filter((path) => !settled.has(path));
  if (paths.length > 0)
    await runRaw(git, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], paths);
  return gitValue(git, ['write-tree']);
}

/** Copies the index, so that git need not read every file. It clears conflicts, and flags that hide a change. */
async function prepareIndex(clone: OpenClone, tracked: Entries): Promise<Entries> {
  const { git, gitDir, index: copy } = clone;
  const original = await readPlainFile(join(gitDir, 'index'));
  if (original) {
    await writeFile(copy, original.content);
    // Git distrusts the times of files that are as new as the index. A later time would hide their changes.
    const seconds = Math.floor(original.modifiedMs / 1000);
    await utimes(copy, seconds, seconds);
    // Filters run with another git directory, which lacks the shared half of a split index.
    if (namesIn(gitDir).some((name) => name.startsWith('sharedindex.')))
      await runGit(git, ['update-index', '--no-split-index']);
  } else if ((await readCommits(git, ['HEAD'])).length > 0) {
    await runGit(git, ['read-tree', 'HEAD']);
  }

  const index: Entries = new Map();
  const renewed: Entries = new Map();
  for (const { tag, entry, path } of await listIndex(git)) {
    if (!isTreePath(path)) throw damagedClone(fileAt(git, path));
    index.set(path, entry);
    if (tag === 'H') continue;
    const isSparse = /s/i.test(tag) && !statsInTree(git, path);
    if (!isSparse) renewed.set(path, entry);
  }
  for (const [path, entry] of tracked) {
    if (!index.has(path) && statsInTree(git, path)?.isDirectory() === false) renewed.set(path, entry);
  }
  await setEntries(clone, renewed);
  return index;
}

/** Git does not report a repository that was made in a folder of tracked files. */
function findNested(git: Git, index: Entries): Set<string> {
  const nested = new Set<string>();
  const folders = new Set(['']);
  for (const [path, entry] of index) {
    if (isSubmodule(entry)) nested.add(path);
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) {
      folders.add(folder);
      // The first look is the quick one, and nearly always finds nothing.
      if (statsAt(git.cwd, `${folder}/.git`) && statsInTree(git, `${folder}/.git`)) nested.add(folder);
    }
  }
  return nested;
}
