import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { statsOf } from '../paths.ts';

/** Reads a file that an agent could have swapped for a link or a pipe. Those count as missing. */
export async function readPlainFile(
  file: string,
): Promise<{ content: Buffer; modifiedMs: number } | undefined> {
  if (!statsOf(file)?.isFile()) return undefined;
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return { modifiedMs: (await handle.stat()).mtimeMs, content: await handle.readFile() };
  } finally {
    await handle.close();
  }
}
