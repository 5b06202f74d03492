import { groupBy, memoize } from '@farero/base';
import { gitFoldersOf } from '../git/git-folders.ts';
import type { Git } from '../git/git.ts';
import { checkIgnore } from '../git/list-files.ts';
import { parentOf, statsAt, toText } from '../raw-paths.ts';

/**
 * Those of `paths` that the nearest repository's rules ignore, tracked or not. If git fails, a path counts as `inDoubt`
 * says. The default is ignored, so that its text is not shown.
 */
export async function ignoredAmong(
  git: Git,
  repositories: { prefix: string }[],
  paths: string[],
  inDoubt: 'ignored' | 'not-ignored' = 'ignored',
): Promise<Set<string>> {
  const ignored = new Set<string>();
  const realFolders = new Map([['', true]]);
  const isUnlinked = (folder: string): boolean =>
    memoize(
      realFolders,
      folder,
      () => isUnlinked(parentOf(folder)) && !statsAt(git.cwd, folder)?.isSymbolicLink(),
    );
  const prefixes = new Set(repositories.map(({ prefix }) => prefix));
  const prefixOf = (path: string): string => {
    const folder = parentOf(path);
    return folder && (prefixes.has(`${folder}/`) ? `${folder}/` : prefixOf(folder));
  };
  // Git fails at a path that leads through a link.
  const reachable = paths.filter((path) => isUnlinked(parentOf(path)));
  for (const [prefix, own] of groupBy(reachable, prefixOf)) {
    const cwd = `${git.cwd}/${toText(prefix)}`;
    if (!prefixes.has(prefix) || gitFoldersOf(cwd) === undefined) continue;
    const names = own.map((path) => path.slice(prefix.length));
    const found = await checkIgnore({ ...git, cwd }, names);
    const isInDoubt = found.problem !== undefined && inDoubt === 'ignored';
    for (const name of isInDoubt ? names : found.ignored) ignored.add(prefix + name);
  }
  return ignored;
}
