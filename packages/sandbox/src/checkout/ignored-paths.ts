import { recordsOf, tryGit, type Git } from '../git/git.ts';
import { gitFoldersOf } from '../git/git-folders.ts';
import { parentOf, statsAt, toText } from '../raw-files.ts';

/**
 * Those of `paths` that the rules of the nearest repository in the checkout ignore. Whether it tracks them is not asked.
 * Where git fails, as in a damaged repository, a path counts as `inDoubt`: by default ignored, so its text is not shown.
 */
export async function ignoredAmong(
  git: Git,
  repositories: string[],
  paths: string[],
  inDoubt: 'ignored' | 'not-ignored' = 'ignored',
): Promise<Set<string>> {
  const ignored = new Set<string>();
  const realFolders = new Map([['', true]]);
  const isRealFolder = (path: string): boolean => {
    const isReal =
      realFolders.get(path) ?? (isRealFolder(parentOf(path)) && !statsAt(git.cwd, path)?.isSymbolicLink());
    realFolders.set(path, isReal);
    return isReal;
  };
  // Git stops at a path that leads through a link.
  const byRepository = new Map(repositories.map((prefix): [string, string[]] => [prefix, []]));
  for (const path of paths.filter((one) => isRealFolder(parentOf(one)))) {
    let folder = parentOf(path);
    while (folder !== '' && !byRepository.has(`${folder}/`)) folder = parentOf(folder);
    byRepository.get(folder && `${folder}/`)?.push(path);
  }
  for (const [prefix, own] of byRepository) {
    const cwd = `${git.cwd}/${toText(prefix)}`;
    if (own.length === 0 || gitFoldersOf(cwd) === undefined) continue;
    // The dot keeps a name that begins with a colon from being read as a pattern.
    const input = Buffer.from(own.map((path) => `./${path.slice(prefix.length)}\0`).join(''), 'latin1');
    const args = ['check-ignore', '--no-index', '-z', '--stdin'];
    const { code, stdout } = await tryGit({ ...git, cwd }, args, { input, encoding: 'latin1' });
    for (const path of recordsOf(stdout)) ignored.add(prefix + path.slice('./'.length));
    // With 1, none is ignored.
    if (code !== 0 && code !== 1 && inDoubt === 'ignored') for (const path of own) ignored.add(path);
  }
  return ignored;
}
