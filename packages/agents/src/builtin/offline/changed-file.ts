import { closeSync, lstatSync, openSync, readSync } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import { codeOf } from '@farero/base';
import { git } from './git.ts';

const MAX_MEBIBYTES = 64;
/** Git calls a file binary if it has a zero byte this early. */
const SNIFFED_BYTES = 8000;

export interface ChangedFile {
  /** From the root. Bytes, since a name need not be UTF-8. */
  path: Buffer;
  /** The file in the base, under its old name if it was renamed. Absent for a new file. */
  baseBlob?: string;
}

/** Whether a changed file is one that the rules cannot read: a link, a folder, or a file with a zero byte, as UTF-16 has. */
export function isSkipped(root: string, file: ChangedFile): boolean {
  const path = pathOf(root, file);
  try {
    return !lstatSync(path).isFile() || readStart(path).includes(0);
  } catch {
    // Not skipped: the review will hit the same error, and report the file as not checked.
    return false;
  }
}

/** Undefined if the file is gone. */
export async function readAfter(root: string, file: ChangedFile): Promise<string | undefined> {
  const path = pathOf(root, file);
  const stats = await lstat(path).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
  if (stats?.isFile() !== true) return undefined;
  if (stats.size > MAX_MEBIBYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEBIBYTES} MiB`);
  return toText(await readFile(path));
}

export async function readBefore(root: string, { baseBlob }: ChangedFile): Promise<string | undefined> {
  if (baseBlob === undefined) return undefined;
  return toText(Buffer.from(await git(root, ['cat-file', 'blob', baseBlob], 'latin1'), 'latin1'));
}

function readStart(path: Buffer): Buffer {
  const [start, descriptor] = [Buffer.alloc(SNIFFED_BYTES), openSync(path, 'r')];
  try {
    return start.subarray(0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}

function pathOf(root: string, file: ChangedFile): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), file.path]);
}

function toText(bytes: Buffer): string {
  return new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
}
