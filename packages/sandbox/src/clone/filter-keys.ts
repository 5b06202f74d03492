import { join } from 'node:path';
import { gitFoldersOf } from '../git/git-folders.ts';
import { isRealFolder, statsOf } from '../paths.ts';
import { walkFiles } from '../walk-files.ts';
import { copyFiles } from './copy-files.ts';

/** Gives `gitDir` the git-crypt keys of the work tree at `root`, without which git cannot read or store its files. */
export async function copyFilterKeys(root: string, gitDir: string): Promise<void> {
  const { own, common } = gitFoldersOf(root) ?? {};
  const source = [own, common].find((folder) => folder && isRealFolder(join(folder, 'git-crypt')));
  if (source === undefined) return;
  const keys = [...walkFiles(join(source, 'git-crypt'))].filter((key) => statsOf(key)?.isFile());
  await copyFiles(source, gitDir, keys);
}
