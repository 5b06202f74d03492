import { randomUUID } from 'node:crypto';
import { chmod, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, FareroError } from '@farero/base';

export async function saveFile(file: string, pieces: AsyncIterable<string>): Promise<void> {
  try {
    const existing = await stat(file).catch(() => undefined);
    // A pipe or a device is written to, never replaced.
    if (existing && !existing.isFile()) await writeFile(file, pieces);
    else await replace(existing ? await realpath(file) : file, pieces, existing?.mode);
  } catch (cause) {
    if (cause instanceof FareroError || codeOf(cause) === undefined) throw cause;
    throw new FareroError('failed', 'unwritable', `${file} cannot be written (${String(codeOf(cause))}).`, {
      hint: 'Check the path, its permissions and the free space.',
      cause,
    });
  }
}

/** In one step, so that a failure leaves an earlier file as it was. */
async function replace(file: string, pieces: AsyncIterable<string>, mode: number | undefined): Promise<void> {
  const draft = path.join(path.dirname(file), `.farero-${randomUUID()}`);
  try {
    await writeFile(draft, pieces, { mode, flush: true });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
