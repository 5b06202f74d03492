import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { memoize } from '@farero/base';
import { NO_HOOKS } from '../../git/exec-git.ts';
import { gitFoldersOf } from '../../git/git-folders.ts';
import { runRaw, withoutFilters, type Git } from '../../git/git.ts';
import { readAllSettings, type GitSetting } from '../../git/settings.ts';
import { parentOf, statsAt, toText } from '../../raw-paths.ts';
import { SUBMODULE_MODE } from '../entries.ts';
import { isReadable } from '../permissions.ts';
import { findConverted, mayConvert } from './converted-files.ts';
import { readListing, writeListing, type IndexEntry } from './index-listing.ts';
import { MAX_FILE_BYTES } from './loose-files.ts';
import { readRealModes } from './real-modes.ts';
import { isInScope, type Scope } from './scope.ts';

/** The files of one repository or submodule. Paths are from its own top. */
export interface TrackedFiles {
  /** Its folder with a slash, or '' at the top of the checkout. */
  prefix: string;
  gitDir: string;
  /** The name of the file with the listing of its index. */
  listing: string;
  /** Paths whose file is not as the index has it. */
  differing: string[];
  /** The real modes that differ from git's. */
  modes: [path: string, mode: number][];
  /** For files that Git LFS has, the path of its copy. */
  lfsObjects: [path: string, copy: string][];
}

export interface Tracking {
  /** Each before its submodules. */
  repositories: TrackedFiles[];
  /** The folders that hold tracked files. */
  folders: Map<string, Stats>;
  /** Tracked files whose bytes git could not give back. */
  edited: Set<string>;
  /** The outermost files and folders in which nothing is tracked. */
  untracked: Set<string>;
  unreadable: Set<string>;
}

interface RepositoryOptions extends Pick<Git, 'env'> {
  /** Receives the listings. */
  folder: string;
  prefix?: string;
  settings?: GitSetting[];
}

/** Overrides the settings that would hide a change or a file. */
const STRICT: [string, string][] = Object.entries({
  'core.checkStat': 'default',
  'core.ignoreCase': 'false',
  'core.precomposeUnicode': 'false',
  'core.trustCtime': 'true',
});

/** Adds the repository at `prefix`, and its submodules. It reads no unchanged file, and runs no filter. */
export async function addRepository(
  tracking: Tracking,
  scope: Scope,
  { env, folder, prefix = '', settings }: RepositoryOptions,
): Promise<void> {
  const cwd = `${scope.top}/${toText(prefix)}`;
  const known = settings ?? (await readAllSettings({ cwd, env }));
  const git = await withoutFilters({ cwd, env, settings: [...NO_HOOKS, ...STRICT] }, known);
  // Git looks at the files while this process reads the listing. With no ignore rules, it names ignored ones too.
  const comparing = runRaw(git, ['ls-files', '-z', '-t', '--modified', '--others', '--directory']);
  comparing.catch(() => undefined);
  const listing = `listing-${randomUUID()}`;
  await writeListing(git, join(folder, listing));
  const entries = readListing(join(folder, listing));
  const isUsable = folderTest(tracking, scope, prefix);
  const isReached = (path: string): boolean => isUsable(parentOf(path)) && isInScope(scope, path);
  const reached = entries.filter(({ path }) => isUsable(parentOf(prefix + path)));
  const readingModes = readRealModes(cwd, reached);
  readingModes.catch(() => undefined);

  const differing = new Set<string>();
  for (const record of await comparing) {
    const path = record.slice('? '.length).replace(/\/$/, '');
    if (!record.startsWith('?')) differing.add(path);
    else if (isReached(prefix + path)) tracking.untracked.add(prefix + path);
  }
  const [clean, unclean]: [IndexEntry[], IndexEntry[]] = [[], []];
  for (const entry of reached) {
    const { path, isWatched, mode } = entry;
    const isClean = isWatched && mode !== SUBMODULE_MODE && !differing.has(path);
    (isClean ? clean : unclean).push(entry);
  }
  const hasRules = mayConvert(git, entries, known);
  const [{ converted, lfsObjects }, modes] = await Promise.all([
    findConverted(git, clean, { known, hasRules }),
    readingModes,
  ]);

  // A git object is restored through memory, so a large one is copied. Git LFS has a file to restore from.
  const inLfs = new Set(lfsObjects.map(([path]) => path));
  const large = clean.filter(({ path, size }) => size > MAX_FILE_BYTES && !inLfs.has(path));

  const submodules = new Set<string>();
  for (const entry of [...unclean, ...converted, ...large]) {
    const path = prefix + entry.path;
    const stats = isReached(path) ? statsAt(scope.top, path) : undefined;
    differing.add(entry.path);
    if (stats?.isDirectory()) (isCheckedOut(scope, entry, path) ? submodules : tracking.untracked).add(path);
    else if (stats) tracking.edited.add(path);
  }
  const gitDir = gitFoldersOf(cwd)?.own ?? '';
  tracking.repositories.push({ prefix, gitDir, listing, differing: [...differing], modes, lfsObjects });

  for (const path of submodules) {
    scope.excluded.push(`${path}/.git`);
    if (isUsable(path)) await addRepository(tracking, scope, { env, folder, prefix: `${path}/` });
  }
}

function isCheckedOut({ top }: Scope, { mode }: IndexEntry, path: string): boolean {
  return mode === SUBMODULE_MODE && gitFoldersOf(`${top}/${toText(path)}`) !== undefined;
}

/** Tests whether a folder is real and readable, with no link on the way, and notes each one that it meets. */
function folderTest(tracking: Tracking, scope: Scope, prefix: string): (folder: string) => boolean {
  const answers = new Map([[prefix.slice(0, -1), true]]);
  const look = (folder: string): boolean => {
    const stats = isUsable(parentOf(folder)) && isInScope(scope, folder) && statsAt(scope.top, folder);
    if (!stats) return false;
    const isOpen = stats.isDirectory() && isReadable(scope.top, folder, stats);
    if (isOpen) tracking.folders.set(folder, stats);
    else (stats.isDirectory() ? tracking.unreadable : tracking.untracked).add(folder);
    // Git does not list a repository that was made in a folder of tracked files.
    if (isOpen && statsAt(scope.top, `${folder}/.git`)) tracking.untracked.add(`${folder}/.git`);
    return isOpen;
  };
  const isUsable = (folder: string): boolean => memoize(answers, folder, look);
  return isUsable;
}
