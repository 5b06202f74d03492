import { readFile, stat } from 'node:fs/promises';
import { decodeText, type Rejected } from '@farero/base';
import { errorAt } from '../findings.ts';
import { MAX_TEXT_BYTES } from '../limits.ts';
import { whyLeftOut, type Tree } from './tree.ts';

/** The bytes of a package file that is meant to be text. */
export async function readBytes(tree: Tree, file: string): Promise<{ ok: true; bytes: Buffer } | Rejected> {
  const reject = (code: string, message: string, fix: string): Rejected => ({
    ok: false,
    diagnostics: [errorAt({ file }, { code, message, fix })],
  });
  const real = tree.files.get(file);
  if (real === undefined) {
    return reject('not-a-file', whyLeftOut(tree, file) ?? 'This is a folder.', 'Make it a regular file.');
  }
  if ((await stat(real)).size > MAX_TEXT_BYTES) {
    return reject(
      'file-too-large',
      `The file is over the limit of ${MAX_TEXT_BYTES / 2 ** 20} MiB.`,
      'Shorten it.',
    );
  }
  return { ok: true, bytes: await readFile(real) };
}

/** The text of a package file, the same whichever line ends it was saved with. */
export async function readText(tree: Tree, file: string): Promise<{ ok: true; text: string } | Rejected> {
  const read = await readBytes(tree, file);
  const decoded = read.ok ? decodeText(read.bytes, file) : read;
  return decoded.ok ? { ok: true, text: decoded.text.replaceAll('\r\n', '\n') } : decoded;
}
