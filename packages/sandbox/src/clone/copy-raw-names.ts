import { isUtf8 } from 'node:buffer';
import { copyFile, lstat, mkdir, readlink, realpath, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Git } from '../git/git.ts';
import { runRaw } from '../save/raw-paths.ts';

/** Copies the files of a work tree whose names are not UTF-8. No string can name one, so they go by their bytes. */
export async function copyRawNames(
  source: Git,
  dest: string,
  skip: (path: string) => boolean,
): Promise<void> {
  const names = await runRaw(source, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const under = (folder: string, name: string): Buffer =>
    Buffer.from(join(Buffer.from(folder).toString('latin1'), name), 'latin1');
  for (const name of new Set(names)) {
    const [file, folder] = [under(source.cwd, name), under(source.cwd, dirname(name))];
    if (isUtf8(file) || name.split('/').includes('..') || skip(file.toString())) continue;
    const stats = await lstat(file).catch(() => undefined);
    // Git still lists the files of a folder that a link has replaced.
    if (stats === undefined || !folder.equals(await realpath(folder, 'buffer'))) continue;
    await mkdir(under(dest, dirname(name)), { recursive: true });
    if (stats.isSymbolicLink()) await symlink(await readlink(file, 'buffer'), under(dest, name));
    else if (stats.isFile()) await copyFile(file, under(dest, name));
  }
}
