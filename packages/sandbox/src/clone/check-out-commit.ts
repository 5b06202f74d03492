import { constants } from 'node:fs';
import { chmod, copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { filterCommandsIn, withFilterPrograms } from '../git/confine-git.ts';
import { NO_HOOKS } from '../git/exec-git.ts';
import { runGit, runRaw, withVariables, type Git } from '../git/git.ts';
import { readAllSettings, type GitSetting } from '../git/settings.ts';
import { idOf, isRegular, listIndex } from '../git/trees.ts';
import { withTemporaryFolder } from '../paths.ts';
import { onDisk, statsInTree } from '../raw-paths.ts';
import { LFS } from '../save/filters/filters.ts';
import { hasLfsObject, lfsObjectIn, lfsStorageOf, readPointers } from '../save/filters/lfs-objects.ts';

/** Git LFS would download what it lacks, from an address that the commit's `.lfsconfig` may name. */
const NO_LFS = ['smudge', 'process', 'required'].map((key): [string, string] => [`filter.${LFS}.${key}`, '']);

/**
 * Fills the index and the files of a new clone with those of `commit`. Anyone may have written the commit, and its
 * attributes choose among the person's filters, so those are confined as `source` is.
 */
export async function checkOutCommit(source: Git, dest: string, commit: string): Promise<void> {
  const settings = await readAllSettings(source);
  const confinement = source.confinement && { ...source.confinement, writable: [dest] };
  const clone: Git = { cwd: dest, env: source.env, confinement, settings: [...NO_HOOKS, ...NO_LFS] };
  await runGit(clone, ['read-tree', commit]);
  // A filter's command may name a script in the work tree. In an empty one, it cannot be the commit's script.
  await withTemporaryFolder(join(dest, '.git/empty-'), (cwd) => {
    const git = withVariables({ ...clone, cwd }, { GIT_DIR: join(dest, '.git'), GIT_WORK_TREE: cwd });
    const args = ['checkout-index', '--all', `--prefix=${dest}/`];
    return runGit(withFilterPrograms(git, filterCommandsIn(settings)), args);
  });
  if (settings.some(({ key }) => key.startsWith(`filter.${LFS}.`)))
    await copyLfsFiles(source, clone, settings);
}

/** Replaces each pointer whose content the person's repository has. The others stay pointers. */
async function copyLfsFiles(repository: Git, clone: Git, settings: GitSetting[]): Promise<void> {
  const paths = new Set(await runRaw(clone, ['ls-files', '-z', `:(attr:filter=${LFS})`]));
  const files = (await listIndex(clone)).filter(({ path, entry }) => paths.has(path) && isRegular(entry));
  const pointers = await readPointers(
    clone,
    files.map(({ entry }) => idOf(entry)),
  );
  const storage = lfsStorageOf({ repository, settings });
  for (const { path, entry } of files) {
    const [pointer, stats] = [pointers.get(idOf(entry)), statsInTree(clone, path)];
    if (!pointer || !stats?.isFile() || !hasLfsObject(storage, pointer)) continue;
    await copyFile(lfsObjectIn(storage, pointer), onDisk(clone.cwd, path), constants.COPYFILE_FICLONE);
    await chmod(onDisk(clone.cwd, path), stats.mode);
  }
}
