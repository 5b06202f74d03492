import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, replaceFile } from '@farero/base';
import type { Parked, PrivateClone, Start } from '@farero/sandbox';
import type { Work } from '@farero/workflows';

/** Kept beside the clone, out of its writer's reach. */
export interface CloneRecord {
  workspace: PrivateClone;
  /** The clone once it was set up. No agent works there before it is known. */
  start?: Start;
  /** Present while files are missing, with the work as it was saved before. */
  parked?: Parked & { work: Work };
}

const FILE = 'record.json';

export async function readCloneRecord(folder: string): Promise<CloneRecord | undefined> {
  try {
    const text = await readFile(path.join(folder, FILE), 'utf8');
    const { start, ...record } = JSON.parse(text) as Omit<CloneRecord, 'start'> & { start?: Start | string };
    // Release 0.1 kept only the commit.
    return { ...record, start: typeof start === 'string' ? { commit: start } : start };
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export async function writeCloneRecord(folder: string, record: CloneRecord): Promise<CloneRecord> {
  await replaceFile(path.join(folder, FILE), JSON.stringify(record), 0o666);
  return record;
}

export function removeCloneRecord(folder: string): Promise<void> {
  return rm(path.join(folder, FILE), { force: true });
}
