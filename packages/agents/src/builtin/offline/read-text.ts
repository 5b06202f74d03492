import { lstat, open } from 'node:fs/promises';
import { codeOf } from '@farero/base';
import type { Change, ChangedFile } from './change.ts';
import { git } from './git.ts';

const MAX_MEBIBYTES = 64;
/** Git calls a file binary if it has a zero byte this early. */
const SNIFFED_BYTES = 8000;

/** The file as it is now, or undefined if it is not a text file. */
export async function readAfter({ root }: Change, file: ChangedFile): Promise<string | undefined> {
  const path = Buffer.concat([Buffer.from(`${root}/`), file.path]);
  const stats = await lstat(path).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
  if (stats?.isFile() !== true) return undefined;

  const handle = await open(path);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(SNIFFED_BYTES), { position: 0 });
    if (buffer.subarray(0, bytesRead).includes(0)) return undefined;
    if (stats.size > MAX_MEBIBYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEBIBYTES} MiB`);
    return toText(await handle.readFile());
  } finally {
    await handle.close();
  }
}

/** The file as it is in the base, or undefined if it is new. */
export async function readBefore({ root }: Change, { baseBlob }: ChangedFile): Promise<string | undefined> {
  return baseBlob === undefined ? undefined : toText(await git(root, ['cat-file', 'blob', baseBlob]));
}

function toText(bytes: Buffer): string {
  return new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
}
