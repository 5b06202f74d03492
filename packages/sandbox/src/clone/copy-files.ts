import { constants, lutimesSync, mkdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { memoize } from '@farero/base';
import { isRealFolder, statsOf, unlessMissing } from '../paths.ts';

const PARALLEL_COPIES = 8;

/**
 * Copies files and links from under `source` to the same places under `dest`. Sockets and pipes are left out. Times are
 * kept, since build tools go by them.
 */
export async function copyFiles(source: string, dest: string, files: Iterable<string>): Promise<void> {
  const folders = new Map<string, boolean>();
  const prepare = (folder: string): boolean => {
    // Git still lists the files of a folder that a file or a link has replaced. A copy would write through the link.
    if (!isRealFolder(folder)) return false;
    mkdirSync(join(dest, relative(source, folder)), { recursive: true });
    return true;
  };
  const copy = async (file: string): Promise<void> => {
    const stats = memoize(folders, dirname(file), prepare) ? statsOf(file) : undefined;
    const target = join(dest, relative(source, file));
    if (stats?.isSymbolicLink()) symlinkSync(readlinkSync(file), target);
    if (!stats?.isFile()) return;
    await copyFile(file, target, constants.COPYFILE_FICLONE);
    lutimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  };

  const queue = new Set(files).values();
  const workers = Array.from({ length: PARALLEL_COPIES }, async () => {
    // A build or an editor may remove a file between the look at it and its copy.
    for (const file of queue) await copy(file).catch(unlessMissing);
  });
  // Even after a failure, wait for all: the caller is about to remove `dest`.
  await Promise.allSettled(workers);
  await Promise.all(workers);
}
