import { randomUUID } from 'node:crypto';
import { chmod, rename, rm, stat, writeFile } from 'node:fs/promises';

/**
 * Replaces a file in one step and keeps its mode. A new one gets `newMode`, less the umask.
 * write-file-atomic is no use here: it takes a short write to a full disk for success.
 */
export async function replaceFile(file: string, bytes: Uint8Array, newMode: number): Promise<void> {
  const mode = (await stat(file).catch(() => undefined))?.mode;
  const draft = `${file}.${randomUUID()}`;
  try {
    await writeFile(draft, bytes, { mode: mode ?? newMode, flush: true });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
