import { join } from 'node:path';
import { gitFoldersOf } from '../git/git-folders.ts';
import { includedFiles, pathOf, type GitSetting } from '../git/settings.ts';
import { namesIn, joinUnresolved, statsOf } from '../paths.ts';
import type { Environment } from '../process/environment.ts';

/** Paths as git names them, links and all. They need not exist. */
export interface CodePaths {
  folders: string[];
  files: string[];
}

/** Where the person's git finds hooks and settings for the work tree at `root`. Tools such as husky keep them in it. */
export function codePathsOf(root: string, settings: GitSetting[], env: Environment): CodePaths {
  const setting = settings.findLast(({ key }) => key === 'core.hookspath');
  const common = gitFoldersOf(root)?.common;
  const hooks = setting?.value ? [pathOf(setting, root, env)] : common ? [join(common, 'hooks')] : [];
  return { folders: hooks, files: [...hooks.flatMap(linkedHooksIn), ...includedFiles(settings, env)] };
}

export function linkedHooksIn(folder: string): string[] {
  return namesIn(folder)
    .map((name) => joinUnresolved(folder, name))
    .filter((hook) => statsOf(hook)?.isSymbolicLink());
}
