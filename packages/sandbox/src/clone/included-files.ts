import { join, relative } from 'node:path';
import type { Git } from '../git/git.ts';
import { futurePathOf, isRealFolder, statsOf } from '../paths.ts';
import { walkFiles } from '../walk-files.ts';
import { readIncludeRules, INCLUDE_FILE } from '../workspace/include-rules.ts';
import { isRebuilt } from '../workspace/tool-folders.ts';
import type { PrivateClone } from '../workspace/workspace.ts';
import { copyFiles } from './copy-files.ts';

/**
 * Copies the ignored files that `.worktreeinclude` lists into the clone in `dest`, and returns their paths. A folder
 * that tools rebuild is one path. A clone of a clone reuses its source's paths, since an agent can change the list.
 */
export async function copyIncluded(
  source: Git,
  workspace: PrivateClone,
  dest: string,
  leavesOut: (path: string) => boolean,
): Promise<string[]> {
  const root = source.cwd;
  const isListed = !workspace.private && statsOf(join(root, INCLUDE_FILE)) !== undefined;
  const listed = isListed ? (await readIncludeRules(source, workspace, join(dest, '.git'))).included : [];
  const skip = (path: string): boolean => leavesOut(path) || path.endsWith('/.git');
  const isFree = (file: string): boolean => {
    const target = join(dest, relative(root, file));
    return !statsOf(target) && futurePathOf(target) === target;
  };

  const folders: string[] = [];
  const skipWhole = (path: string): boolean => {
    if (skip(path)) return true;
    const isWhole = isRealFolder(path) && isRebuilt(path, { ignored: true });
    if (isWhole) folders.push(path);
    return isWhole;
  };
  const files = listed.flatMap((path) => [...walkFiles(join(root, path), skipWhole)]);
  const included =
    workspace.included ?? [...files, ...folders].filter(isFree).map((path) => relative(root, path));
  await copyFiles(
    root,
    dest,
    included.flatMap((path) => [...walkFiles(join(root, path), skip)]).filter(isFree),
  );
  return included;
}
