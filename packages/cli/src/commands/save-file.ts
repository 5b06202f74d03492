import { realpath, stat, writeFile } from 'node:fs/promises';
import { replaceFile, unwritable } from '@farero/base';

export async function saveFile(file: string, pieces: AsyncIterable<string>): Promise<void> {
  try {
    const existing = await stat(file).catch(() => undefined);
    // A pipe or a device is written to, never replaced.
    if (existing && !existing.isFile()) await writeFile(file, pieces);
    else await replaceFile(existing ? await realpath(file) : file, pieces, 0o666);
  } catch (cause) {
    throw unwritable(file, cause);
  }
}
