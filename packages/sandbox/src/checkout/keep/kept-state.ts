import { constants, copyFileSync, readlinkSync, writeFileSync, type Stats } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '@farero/base';
import { unlessMissing } from '../../paths.ts';
import { onDisk, parentOf } from '../../raw-paths.ts';
import { kindOf } from '../entries.ts';
import type { GitState } from '../git-state.ts';
import { readListing, stampOf, type Stamp } from './index-listing.ts';
import { isInScope, type Scope } from './scope.ts';
import type { Survey } from './survey.ts';
import type { TrackedFiles } from './tracked-files.ts';

/** A checkout before its writers started. */
export interface KeptState {
  scope: Scope;
  /** When it was taken, in milliseconds since 1970. */
  at: number;
  rebuilt: string[];
  unkept: string[];
  locked: Survey['locked'];
  repositories: TrackedFiles[];
  /** Each of these but a folder has a copy, named by its index in this list. */
  copied: (Stamp & Pick<KeptFile, 'mode' | 'ignored'> & { path: string })[];
  sandboxed: boolean;
  /** Absent where writers cannot change it. */
  git?: GitState;
  /** The latest entry of HEAD's log. Absent where writers can move HEAD too. */
  lastMove?: string;
}

/** Its content is in the file `copy`, or else in an object of git. A folder has neither. */
export interface KeptFile extends Stamp {
  mode: number;
  ignored?: true;
  copy?: string;
  /** Its `path` is from the top of its own repository. */
  object?: { gitDir: string; id: string; path: string };
}

/** This file is written last, so an interrupted keeping leaves none. No writer has started by then. */
export function stateFile(folder: string): string {
  return join(folder, 'state.json');
}

export async function writeKeptState(
  folder: string,
  survey: Survey,
  ignored: Set<string>,
  more: Pick<KeptState, 'sandboxed' | 'git' | 'lastMove'>,
): Promise<void> {
  const { scope, rebuilt, unkept, locked, repositories, taken } = survey;
  await mkdir(join(folder, 'files'), { mode: 0o700 });
  const copied: KeptState['copied'] = [];
  for (const [path, stats] of taken) {
    if (!stats.isDirectory() && !copy(scope, path, stats, copyOf(folder, copied.length))) continue;
    copied.push({ path, mode: stats.mode, ...stampOf(stats), ignored: ignored.has(path) || undefined });
  }
  const state: KeptState = { scope, at: Date.now(), rebuilt, unkept, locked, repositories, copied, ...more };
  await writeFile(`${stateFile(folder)}.new`, JSON.stringify(state));
  await rename(`${stateFile(folder)}.new`, stateFile(folder));
}

function copyOf(folder: string, place: number): string {
  return join(folder, 'files', String(place));
}

/** False if a build or an editor has just removed it. */
function copy({ top }: Scope, path: string, stats: Stats, to: string): boolean {
  try {
    if (stats.isSymbolicLink()) writeFileSync(to, readlinkSync(onDisk(top, path), 'buffer'));
    else copyFileSync(onDisk(top, path), to, constants.COPYFILE_FICLONE);
    return true;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return false;
    throw error;
  }
}

export async function readKeptState(folder: string): Promise<KeptState | undefined> {
  const text = await readFile(stateFile(folder), 'utf8').catch(unlessMissing);
  return text === undefined ? undefined : (JSON.parse(text) as KeptState);
}

/** All that was there, by path, apart from folders that tools rebuild. */
export function readKeptFiles(folder: string, state: KeptState): Map<string, KeptFile> {
  const files = new Map<string, KeptFile>();
  for (const [place, file] of state.copied.entries())
    files.set(file.path, kindOf(file) === 'folder' ? file : { ...file, copy: copyOf(folder, place) });
  const wasReached = (path: string): boolean =>
    (parentOf(path) === '' || kindOf(files.get(parentOf(path))) === 'folder') && isInScope(state.scope, path);

  for (const { prefix, gitDir, ...tracked } of state.repositories) {
    const differing = new Set(tracked.differing);
    const modes = new Map(tracked.modes);
    const inLfs = new Map(tracked.lfsObjects);
    const entries = readListing(join(folder, tracked.listing));
    for (const { path, id, mode, stamp } of entries) {
      if (differing.has(path) || !wasReached(prefix + path)) continue;
      const [copy, object] = [inLfs.get(path), { gitDir, id, path }];
      files.set(prefix + path, { mode: modes.get(path) ?? mode, ...stamp, copy, object });
    }
  }
  return files;
}
