import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { SYSTEM_PATH } from '@farero/base';
import { entriesIn, isRealFolder } from '../paths.ts';
import { removeFolder } from '../policy/scratch.ts';
import { runProcess } from '../process/run-process.ts';

/** More would wait for each other in the file system. */
const MAX_REMOVERS = 4;
/** Enough for the removers' shares to be about equal. */
const MIN_SUBFOLDERS = 64;

/**
 * Removes a folder that holds a clone or a part of one, in which no process is at work. The system's `rm` takes a third
 * of Node's time for each file, and several share the folders.
 */
export async function removeClone(folder: string): Promise<void> {
  const subfolders = isRealFolder(folder) ? firstWideLevel([folder]) : [];
  if (subfolders.length > 0) {
    const removers = Math.min(availableParallelism(), MAX_REMOVERS);
    const share = Math.ceil(subfolders.length / removers);
    await runProcess({
      command: 'xargs',
      args: ['-0', '-P', String(removers), '-n', String(share), 'rm', '-rf', '--'],
      input: subfolders.join('\0'),
      cwd: '/',
      env: { PATH: SYSTEM_PATH },
      // This is only for speed: what it leaves is removed below.
    }).catch(() => undefined);
  }
  await removeFolder(folder);
}

/** The folders at the first depth that has many. A small clone has no such depth. */
function firstWideLevel(folders: string[]): string[] {
  if (folders.length === 0 || folders.length >= MIN_SUBFOLDERS) return folders;
  return firstWideLevel(
    folders.flatMap((folder) =>
      entriesIn(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : [])),
    ),
  );
}
