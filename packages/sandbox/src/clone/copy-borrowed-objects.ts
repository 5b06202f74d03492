import { mkdtemp, rename, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { isWithin } from '@farero/base';
import { alternatesOf } from '../git/git-folders.ts';
import { isRealFolder, realPathOf } from '../paths.ts';
import { walkFiles } from '../walk-files.ts';
import { copyFiles } from './copy-files.ts';

/**
 * Gives a clone its own copy of the objects that it borrows from stores in `folder`, so that it can be moved and
 * outlast them. An agent may have named other stores, which are dropped. No git runs, since its settings are the agent's.
 */
export async function copyBorrowedObjects(root: string, folder: string): Promise<void> {
  const gitDir = join(realPathOf(root) ?? root, '.git');
  const objects = join(gitDir, 'objects');
  if (!isRealFolder(join(objects, 'info'))) return;
  const stores = alternatesOf(objects).filter((store) => isWithin(realPathOf(folder) ?? folder, store));
  const copies = await mkdtemp(join(gitDir, 'borrowed-'));
  const lines: string[] = [];
  for (const [at, store] of stores.entries()) {
    const copy = join(copies, String(at));
    const files = walkFiles(store, (path) => path === join(store, 'info'));
    await copyFiles(store, copy, files);
    if (isRealFolder(copy)) lines.push(`${relative(objects, copy)}\n`);
  }
  await writeFile(join(copies, 'alternates'), lines.join(''));
  await rename(join(copies, 'alternates'), join(objects, 'info/alternates'));
}
