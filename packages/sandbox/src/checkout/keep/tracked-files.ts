import type { Stats } from 'node:fs';
import { gitFoldersOf } from '../../git/git-folders.ts';
import { INERT, recordsOf, runGit, withoutFilters, type Git } from '../../git/git.ts';
import { readAllSettings, type GitSetting } from '../../git/settings.ts';
import { runRaw } from '../../save/raw-paths.ts';
import { isReadable } from '../permissions.ts';
import { parentOf, statsAt, toText } from '../../raw-files.ts';
import { findConverted } from './converted-files.ts';
import { pathOfRecord } from './index-records.ts';
import { MAX_FILE_BYTES } from './loose-files.ts';
import { isInScope, type Scope } from './scope.ts';
import { StampTable } from './stamps.ts';

/** The files of one repository or submodule. */
export interface TrackedFiles {
  /** Its folder with a slash, or '' at the top. */
  prefix: string;
  gitDir: string;
  /** What `git ls-files -z -v --stage` printed. */
  listing: string;
  /** A row for each record of the listing. It is empty for a missing file, and does not count for an edited one. */
  stamps: StampTable;
  /** For files that Git LFS has, the path of its copy. */
  lfsObjects: Record<string, string>;
}

/** What git has of a checkout, and what it has not. */
export interface Tracking {
  /** Each before its submodules. */
  repositories: TrackedFiles[];
  /** The folders that hold tracked files. */
  folders: Map<string, Stats>;
  /** Tracked files whose bytes git could not give back. */
  edited: Set<string>;
  /** The outermost files and folders in which nothing is tracked. */
  others: Set<string>;
  unreadable: Set<string>;
}

/** Settings that would hide a change, or a file. */
const STRICT: [string, string][] = Object.entries({
  'core.checkStat': 'default',
  'core.ignoreCase': 'false',
  'core.precomposeUnicode': 'false',
  'core.trustCtime': 'true',
});
/** The file system's clock may be a tick behind the process's. */
const TICK_MS = 20;

/** Adds the repository at `prefix`, and its submodules. It reads no unchanged file, and runs no filter. */
export async function addRepository(
  tracking: Tracking,
  scope: Scope,
  { env, prefix = '', settings }: Pick<Git, 'env'> & { prefix?: string; settings?: GitSetting[] },
): Promise<void> {
  const since = Date.now() - TICK_MS;
  const cwd = `${scope.top}/${toText(prefix)}`;
  const known = settings ?? (await readAllSettings({ cwd, env }));
  const git = await withoutFilters({ cwd, env, settings: [...INERT, ...STRICT] }, known);
  // Git compares the files while this process stamps them.
  const comparing = runRaw(git, ['ls-files', '-z', '-t', '--modified', '--others', '--directory']);
  comparing.catch(() => undefined);
  const listing = await runGit(git, ['ls-files', '-z', '-v', '--stage'], { encoding: 'latin1' });
  const records = recordsOf(listing);
  const stamps = StampTable.ofLength(records.length);
  const submodules = new Set<string>();
  const isUsable = folderTest(tracking, scope, prefix);

  for (const [row, record] of records.entries()) {
    const path = prefix + pathOfRecord(record);
    const stats = isUsable(parentOf(path)) && isInScope(scope, path) ? statsAt(scope.top, path) : undefined;
    if (stats === undefined) continue;
    if (stats.isDirectory()) (isSubmodule(scope, record, path) ? submodules : tracking.others).add(path);
    // Any other tag is a conflict, or a file that git was told not to look at.
    else if (record.startsWith('H') && stats.ctimeMs < since && stats.size <= MAX_FILE_BYTES)
      stamps.set(row, stats);
    else tracking.edited.add(path);
  }

  const { own: gitDir = '', common = '' } = gitFoldersOf(cwd) ?? {};
  const { converted, lfsObjects } = await findConverted(git, { listing, records, stamps, common, known });
  for (const path of converted) tracking.edited.add(prefix + path);
  for (const record of await comparing) {
    const path = prefix + record.slice('? '.length).replace(/\/$/, '');
    if (!isUsable(parentOf(path)) || submodules.has(path)) continue;
    if (record.startsWith('?')) tracking.others.add(path);
    else if (statsAt(scope.top, path)?.isDirectory() === false) tracking.edited.add(path);
  }
  tracking.repositories.push({ prefix, gitDir, listing, stamps, lfsObjects });

  for (const path of submodules) {
    scope.excluded.push(`${path}/.git`);
    if (isUsable(path)) await addRepository(tracking, scope, { env, prefix: `${path}/` });
  }
}

function isSubmodule({ top }: Scope, record: string, path: string): boolean {
  return record.startsWith('160000', 'H '.length) && gitFoldersOf(`${top}/${toText(path)}`) !== undefined;
}

/** Tests whether a folder is real and readable, with no link on the way, and notes each one that it meets. */
function folderTest(tracking: Tracking, scope: Scope, prefix: string): (folder: string) => boolean {
  const answers = new Map([[prefix.slice(0, -1), true]]);
  const look = (folder: string): boolean => {
    const stats = isUsable(parentOf(folder)) && isInScope(scope, folder) && statsAt(scope.top, folder);
    if (!stats) return false;
    const isOpen = stats.isDirectory() && isReadable(scope.top, folder, stats);
    if (isOpen) tracking.folders.set(folder, stats);
    else (stats.isDirectory() ? tracking.unreadable : tracking.others).add(folder);
    // Git does not list a repository that was made in a folder of tracked files.
    if (isOpen && statsAt(scope.top, `${folder}/.git`)) tracking.others.add(`${folder}/.git`);
    return isOpen;
  };
  const isUsable = (folder: string): boolean => {
    if (!answers.has(folder)) answers.set(folder, look(folder));
    return answers.get(folder) === true;
  };
  return isUsable;
}
