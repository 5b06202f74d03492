import { statSync } from 'node:fs';
import { join } from 'node:path';
import { gitFoldersOf } from '../git/git-folders.ts';
import { pathOf } from '../git/settings.ts';
import { ifAccessible } from '../paths.ts';
import type { OpenClone } from './open-clone.ts';

/** The hooks that can refuse or change a commit. */
const HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg'];

/** The hooks that the person's own `git commit` would run. */
export function findCommitHooks({ repository: { cwd, env }, settings }: OpenClone): string[] {
  const named = settings.findLast(({ key }) => key === 'core.hookspath');
  const folder = named ? pathOf(named, cwd, env) : join(gitFoldersOf(cwd)?.common ?? cwd, 'hooks');
  return HOOKS.filter((name) => (ifAccessible(() => statSync(join(folder, name)))?.mode ?? 0) & 0o111);
}
