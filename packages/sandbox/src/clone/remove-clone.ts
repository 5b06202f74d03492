import { join } from 'node:path';
import { SYSTEM_PATH } from '@farero/base';
import { entriesIn, isRealFolder } from '../paths.ts';
import { removeFolder } from '../policy/scratch.ts';
import { runProcess } from '../process/run-process.ts';

/** More than there are cores, since they wait for the disk if it is told of each freed block. */
const REMOVERS = 16;
/** With fewer, Node is done before the removers have started. */
const MIN_SUBFOLDERS = 64;

/**
 * Removes a folder that holds a clone or a part of one, in which no process is at work. The system's `rm` takes a third
 * of Node's time for each file, and several share the folders.
 */
export async function removeClone(folder: string): Promise<void> {
  const subfolders = isRealFolder(folder) ? firstWideLevel([folder]) : [];
  if (subfolders.length > 0) {
    // Several shares for each, so that one which is done early takes on more.
    const share = Math.ceil(subfolders.length / (4 * REMOVERS));
    const removal = runProcess({
      command: 'xargs',
      args: ['-0', '-P', String(REMOVERS), '-n', String(share), 'rm', '-rf', '--'],
      input: subfolders.join('\0'),
      cwd: '/',
      env: { PATH: SYSTEM_PATH },
    });
    // This is only for speed: what it leaves is removed below.
    await removal.catch(() => undefined);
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
