import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, replaceFile } from '@farero/base';
import type { Parked, PrivateClone, Start } from '@farero/sandbox';
import type { Work } from '@farero/workflows';

/** What farero knows about a private clone. It is stored beside the clone, where its writer cannot reach. */
export interface CloneRecord {
  workspace: PrivateClone;
  /** The clone's state after setup. No agent starts there until this is recorded. */
  start?: Start;
  /** Present while the clone is parked (files are removed to save space), with the work that was saved first. */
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
