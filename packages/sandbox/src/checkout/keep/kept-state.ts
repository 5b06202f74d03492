import { constants, copyFileSync, readlinkSync, writeFileSync, type Stats } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '@farero/base';
import { recordsOf } from '../../git/git.ts';
import type { GitState } from '../git-state.ts';
import { onDisk } from '../../raw-files.ts';
import { idOfRecord, pathOfRecord } from './index-records.ts';
import type { Scope } from './scope.ts';
import { stampOf, StampTable, type Stamp } from './stamps.ts';
import type { Survey } from './survey.ts';
import type { TrackedFiles } from './tracked-files.ts';

/** A checkout before its writers started. */
export interface KeptState {
  scope: Scope;
  /** When it was taken, in milliseconds since 1970. */
  at: number;
  rebuilt: string[];
  unkept: string[];
  repositories: Omit<TrackedFiles, 'listing' | 'stamps'>[];
  /** Each that is not a folder has a copy, named by its place in this list. */
  copied: [path: string, stamp: Stamp][];
  /** Absent where writers cannot change it. */
  git?: GitState;
}

/** Its content is in the file `copy`, or else in an object of git. A folder has neither. */
export interface KeptFile {
  stamp: Stamp;
  copy?: string;
  object?: { gitDir: string; id: string };
}

/** Written last, so a state that was cut short has none. No writer has started then. */
export function stateFile(folder: string): string {
  return join(folder, 'state.json');
}

export async function writeKeptState(folder: string, survey: Survey, git?: GitState): Promise<void> {
  const { scope, rebuilt, unkept, taken } = survey;
  await mkdir(join(folder, 'files'), { recursive: true, mode: 0o700 });
  const copied: KeptState['copied'] = [];
  for (const [path, stats] of taken) {
    if (copy(scope, path, stats, join(folder, 'files', String(copied.length))))
      copied.push([path, stampOf(stats)]);
  }
  const repositories: KeptState['repositories'] = [];
  for (const [number, { listing, stamps, ...rest }] of survey.repositories.entries()) {
    writeFileSync(join(folder, `listing-${number}`), listing, 'latin1');
    writeFileSync(join(folder, `stamps-${number}`), stamps.numbers);
    repositories.push(rest);
  }
  const state: KeptState = { scope, at: Date.now(), rebuilt, unkept, repositories, copied, git };
  await writeFile(join(folder, 'draft'), JSON.stringify(state));
  await rename(join(folder, 'draft'), stateFile(folder));
}

/** False if a build or an editor has just removed it. */
function copy({ top }: Scope, path: string, stats: Stats, to: string): boolean {
  try {
    if (stats.isSymbolicLink()) writeFileSync(to, readlinkSync(onDisk(top, path), 'buffer'));
    else if (stats.isFile()) copyFileSync(onDisk(top, path), to, constants.COPYFILE_FICLONE);
    return true;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return false;
    throw error;
  }
}

export async function readKeptState(folder: string): Promise<KeptState | undefined> {
  try {
    return JSON.parse(await readFile(stateFile(folder), 'utf8')) as KeptState;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** All that was there, by path, less what was rebuilt or unkept. */
export async function readKeptFiles(folder: string, state: KeptState): Promise<Map<string, KeptFile>> {
  const files = new Map<string, KeptFile>();
  for (const [number, { prefix, gitDir, lfsObjects }] of state.repositories.entries()) {
    const bytes = Uint8Array.from(await readFile(join(folder, `stamps-${number}`)));
    const [stamps, inLfs] = [
      new StampTable(new Float64Array(bytes.buffer)),
      new Map(Object.entries(lfsObjects)),
    ];
    for (const [row, record] of recordsOf(
      await readFile(join(folder, `listing-${number}`), 'latin1'),
    ).entries()) {
      const [path, stamp] = [pathOfRecord(record), stamps.get(row)];
      if (stamp)
        files.set(prefix + path, {
          stamp,
          copy: inLfs.get(path),
          object: { gitDir, id: idOfRecord(record) },
        });
    }
  }
  for (const [number, [path, stamp]] of state.copied.entries())
    files.set(path, { stamp, copy: join(folder, 'files', String(number)) });
  for (const path of state.unkept) files.delete(path);
  return files;
}
