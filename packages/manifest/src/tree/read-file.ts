import { readFile, stat } from 'node:fs/promises';
import { decodeText, type Rejected } from '@farero/base';
import { rejectAt } from '../findings.ts';
import { MAX_TEXT_BYTES } from '../limits.ts';
import { whyLeftOut, type Tree } from './tree.ts';

/** The bytes of a package file that is meant to be text. */
export async function readBytes(tree: Tree, file: string): Promise<{ ok: true; bytes: Buffer } | Rejected> {
  const real = tree.files.get(file);
  if (real === undefined) {
    const message = whyLeftOut(tree, file) ?? 'This is a folder.';
    return rejectAt({ file }, { code: 'not-a-file', message, fix: 'Make it a regular file.' });
  }
  if ((await stat(real)).size > MAX_TEXT_BYTES) {
    const message = `The file is over the limit of ${MAX_TEXT_BYTES / 2 ** 20} MiB.`;
    return rejectAt({ file }, { code: 'file-too-large', message, fix: 'Shorten it.' });
  }
  return { ok: true, bytes: await readFile(real) };
}

/** The text of a package file, the same whichever line ends it was saved with. */
export async function readText(tree: Tree, file: string): Promise<{ ok: true; text: string } | Rejected> {
  const read = await readBytes(tree, file);
  const decoded = read.ok ? decodeText(read.bytes, file) : read;
  return decoded.ok ? { ok: true, text: decoded.text.replaceAll('\r\n', '\n') } : decoded;
}
