import { copyFile, mkdir, readlink, symlink } from 'node:fs/promises';
import type { Git } from '../git/git.ts';
import { listRawNames } from '../git/list-files.ts';
import { fileAt, onDisk, parentOf, statsInTree } from '../raw-paths.ts';

/** Copies the files of a work tree whose names are not UTF-8, which `copyFiles` cannot name. */
export async function copyRawNames(
  source: Git,
  dest: string,
  skip: (path: string) => boolean,
): Promise<void> {
  for (const name of await listRawNames(source)) {
    if (skip(fileAt(source, name))) continue;
    const stats = statsInTree(source, name);
    if (stats === undefined) continue;
    const [file, target] = [onDisk(source.cwd, name), onDisk(dest, name)];
    await mkdir(onDisk(dest, parentOf(name)), { recursive: true });
    if (stats.isSymbolicLink()) await symlink(await readlink(file, 'buffer'), target);
    else if (stats.isFile()) await copyFile(file, target);
  }
}
