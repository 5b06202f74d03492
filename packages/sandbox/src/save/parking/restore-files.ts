import { constants, renameSync, unlinkSync } from 'node:fs';
import { chmod, copyFile, mkdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { groupBy } from '@farero/base';
import type { Git } from '../../git/git.ts';
import { idOf, isRegular, isSubmodule, listTree } from '../../git/trees.ts';
import {
  isTreePath,
  onDisk,
  parentOf,
  statsAt,
  statsInTree,
  statsReader,
  withFoldersAbove,
} from '../../raw-paths.ts';
import { LFS, type Filters } from '../filters/filters.ts';
import { hasLfsObject, lfsObjectIn, lfsStorageOf, readPointers } from '../filters/lfs-objects.ts';
import type { StoredForm } from '../filters/stored-form.ts';
import type { OpenClone } from '../open-clone.ts';

/** A file as git stores it, with the filter that gives its content. */
export interface StoredFile {
  path: string;
  entry: string;
  filter?: string;
}

/** The files and links of a tree. Their filters are noted now, since `.gitattributes` may be gone when they are needed. */
export async function listStoredFiles(
  { git }: OpenClone,
  stored: StoredForm,
  tree: string,
): Promise<StoredFile[]> {
  const entries = [...(await listTree(git, tree))].filter(([, entry]) => !isSubmodule(entry));
  await stored.loadFilters(entries.map(([path]) => path));
  return entries.map(([path, entry]) => ({ path, entry, filter: stored.filterOf(path) }));
}

/** Removes files, and the folders that this leaves empty. */
export async function removeFiles(git: Git, paths: string[]): Promise<void> {
  const statsIn = statsReader(git);
  const byFolder = groupBy(paths, parentOf);
  for (const own of byFolder.values()) {
    for (const path of own) if (statsIn(path)?.isDirectory() === false) unlinkSync(onDisk(git.cwd, path));
    // Other tasks need their turn.
    await setImmediate();
  }
  for (const folder of [...new Set([...byFolder.keys()].flatMap(withFoldersAbove))].sort().reverse())
    if (statsIn(folder)) await rmdir(onDisk(git.cwd, folder)).catch(() => undefined);
}

/**
 * Replaces what is at each path, but leaves out a file whose folder has become a file or a link. Each is written
 * elsewhere and then renamed, so a crash leaves no half file that would pass for somebody's edit.
 */
export async function restoreFiles(clone: OpenClone, filters: Filters, files: StoredFile[]): Promise<void> {
  const { git } = clone;
  const isReachable = (folder: string): boolean =>
    withFoldersAbove(folder).every((above) => statsInTree(git, above)?.isDirectory() ?? true);
  for (const [name, all] of groupBy(files, ({ filter }) => filter)) {
    const own = all.filter(({ path }) => isTreePath(path));
    const entries = new Map(own.map(({ path, entry }) => [path, entry]));
    const drafts = await filters.checkOut(entries, name === LFS ? undefined : name);
    if (name === LFS) await replacePointers(clone, drafts, own);
    for (const [folder, paths] of groupBy(entries.keys(), parentOf)) {
      if (!isReachable(folder)) continue;
      await mkdir(onDisk(git.cwd, folder), { recursive: true });
      for (const path of paths) {
        if (statsAt(git.cwd, path)?.isDirectory()) await rm(onDisk(git.cwd, path), { recursive: true });
        renameSync(onDisk(drafts, path), onDisk(git.cwd, path));
      }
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
