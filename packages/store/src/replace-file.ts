import { randomUUID } from 'node:crypto';
import { chmod, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';

/**
 * Replaces a file in one step and keeps its mode. A new one gets `newMode`, less the umask.
 * write-file-atomic is no use here: it takes a short write to a full disk for success.
 */
export async function replaceFile(
  file: string,
  content: Uint8Array | AsyncIterable<string>,
  newMode: number,
): Promise<void> {
  const mode = (await stat(file).catch(() => undefined))?.mode;
  // It begins as the file's name does, so that a revision's stray draft is swept up with it, and is never too long.
  const draft = path.join(path.dirname(file), `${path.basename(file).slice(0, 72)}.${randomUUID()}`);
  try {
    await writeFile(draft, content, { mode: mode ?? newMode, flush: true });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
