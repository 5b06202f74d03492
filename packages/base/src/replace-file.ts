import { chmod, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, FareroError } from './error.ts';
import { pageOf } from './page.ts';
import { temporaryPath } from './temporary-path.ts';

/**
 * Replaces a file in one step and keeps its mode. A new one gets `newMode`, less the umask.
 * write-file-atomic is no use here: it takes a short write to a full disk for success.
 */
export async function replaceFile(
  file: string,
  content: Parameters<typeof writeFile>[1],
  newMode: number,
): Promise<void> {
  const mode = (await stat(file).catch(() => undefined))?.mode;
  // The draft's name begins with the file's, so that the sweep of a revision finds it. The cut keeps it legal.
  const draft = temporaryPath(path.join(path.dirname(file), `${pageOf(path.basename(file), 0, 72).text}.`));
  try {
    await writeFile(draft, content, { mode: mode ?? newMode, flush: true });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

/** What to throw when writing a file that a person named has failed. Only the system's errors are reworded. */
export function unwritable(file: string, cause: unknown): unknown {
  if (cause instanceof FareroError || codeOf(cause) === undefined) return cause;
  return new FareroError('failed', 'unwritable', `${file} cannot be written (${String(codeOf(cause))}).`, {
    hint: 'Check the path, its permissions and the free space.',
    cause,
  });
}
