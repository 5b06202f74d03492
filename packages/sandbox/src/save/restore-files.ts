import { constants } from 'node:fs';
import { chmod, copyFile, mkdir, rename, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { groupBy } from '@farero/base';
import type { Git } from '../git/git.ts';
import { isTreePath, onDisk, parentOf, statsAt, statsInTree, withFoldersAbove } from '../raw-paths.ts';
import { LFS, type Filters } from './filters.ts';
import { hasLfsObject, lfsObjectIn, lfsStorageOf, readPointers } from './lfs-objects.ts';
import type { OpenClone } from './open-clone.ts';
import { idOf, isRegular } from './trees.ts';

/** A file as git stores it, with the filter that gives its content. */
export interface StoredFile {
  path: string;
  entry: string;
  filter?: string;
}

/** Removes files, and the folders that this leaves empty. */
export async function removeFiles(git: Git, paths: string[]): Promise<void> {
  for (const path of paths)
    if (statsInTree(git, path)?.isDirectory() === false) await rm(onDisk(git.cwd, path), { force: true });
  const folders = new Set(paths.flatMap((path) => withFoldersAbove(path).slice(1)));
  for (const folder of [...folders].sort().reverse())
    if (statsInTree(git, folder)) await rmdir(onDisk(git.cwd, folder)).catch(() => undefined);
}

/**
 * Replaces what is at each path, but leaves out a file whose folder has become a file or a link. Each is written
 * elsewhere and then renamed, so a crash leaves no half file that would pass for somebody's edit.
 */
export async function restoreFiles(clone: OpenClone, filters: Filters, files: StoredFile[]): Promise<void> {
  const { git } = clone;
  const isReachable = ({ path }: StoredFile): boolean =>
    isTreePath(path) &&
    withFoldersAbove(path)
      .slice(1)
      .every((folder) => statsInTree(git, folder)?.isDirectory() ?? true);
  for (const [name, all] of groupBy(files, ({ filter }) => filter)) {
    const own = all.filter(isReachable);
    const entries = new Map(own.map(({ path, entry }) => [path, entry]));
    const drafts = await filters.checkOut(entries, name === LFS ? undefined : name);
    if (name === LFS) await replacePointers(clone, drafts, own);
    for (const { path } of own) {
      await mkdir(onDisk(git.cwd, parentOf(path)), { recursive: true });
      if (statsInTree(git, path)?.isDirectory()) await rm(onDisk(git.cwd, path), { recursive: true });
      await rename(onDisk(drafts, path), onDisk(git.cwd, path));
    }
  }
}

async function replacePointers(clone: OpenClone, folder: string, files: StoredFile[]): Promise<void> {
  const pointers = await readPointers(
    clone.git,
    files.map(({ entry }) => idOf(entry)),
  );
  const storages = [lfsStorageOf(clone), join(clone.temporary, 'lfs'), clone.startLfs];
  for (const { path, entry } of files) {
    const pointer = pointers.get(idOf(entry));
    const storage = pointer && storages.find((one) => hasLfsObject(one, pointer));
    const mode = statsAt(folder, path)?.mode;
    if (!pointer || !storage || !isRegular(entry) || mode === undefined) continue;
    await copyFile(lfsObjectIn(storage, pointer), onDisk(folder, path), constants.COPYFILE_FICLONE);
    await chmod(onDisk(folder, path), mode);
  }
}
