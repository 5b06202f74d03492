import { realpath, stat, writeFile } from 'node:fs/promises';
import { codeOf, FareroError } from '@farero/base';
import { replaceFile } from '@farero/runner';

export async function saveFile(file: string, pieces: AsyncIterable<string>): Promise<void> {
  try {
    const existing = await stat(file).catch(() => undefined);
    // A pipe or a device is written to, never replaced.
    if (existing && !existing.isFile()) await writeFile(file, pieces);
    else await replaceFile(existing ? await realpath(file) : file, pieces, 0o666);
  } catch (cause) {
    if (cause instanceof FareroError || codeOf(cause) === undefined) throw cause;
    throw new FareroError('failed', 'unwritable', `${file} cannot be written (${String(codeOf(cause))}).`, {
      hint: 'Check the path, its permissions and the free space.',
      cause,
    });
  }
}
