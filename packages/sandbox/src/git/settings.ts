import { dirname, isAbsolute, join } from 'node:path';
import { futurePathOf, joinUnresolved, statsOf } from '../paths.ts';
import type { Environment } from '../process/environment.ts';
import { hasGit } from './exec-git.ts';
import { workTreeAround } from './git-folders.ts';
import { recordsOf, parseSetting, tryGit, type Git } from './git.ts';

export interface GitSetting {
  /** `system`, `global`, `local`, `worktree` or `command`. */
  scope: string;
  file?: string;
  /** The section and the name are in lower case. */
  key: string;
  value: string;
}

const LIST = ['config', '--list', '--null', '--show-scope', '--show-origin'];

/** The settings of one file, and of those that it includes. */
export async function readSettingsFile(file: string, env: Environment): Promise<GitSetting[]> {
  return statsOf(file) ? readAllSettings({ cwd: dirname(file), env }, ['--includes', '--file', file]) : [];
}

/** Every setting that applies in `cwd`, in the order git reads them. */
export async function readAllSettings({ cwd, env }: Git, flags: string[] = []): Promise<GitSetting[]> {
  if (!hasGit(env)) return [];
  // The engine's overrides would show in the list, and this query runs no hook.
  const fields = recordsOf((await tryGit({ cwd, env, settings: [] }, [...LIST, ...flags])).stdout);
  // Git names the repository's own files from the top of the work tree.
  const top = workTreeAround(futurePathOf(cwd)) ?? cwd;
  const settings: GitSetting[] = [];
  for (let at = 0; at < fields.length; at += 3) {
    const [scope = '', origin = '', entry = ''] = fields.slice(at, at + 3);
    const [key, value] = parseSetting(entry);
    const file = origin.startsWith('file:') ? joinUnresolved(top, origin.slice('file:'.length)) : undefined;
    settings.push({ scope, file, key, value });
  }
  return settings;
}

export function isOfRepository({ scope }: GitSetting): boolean {
  return scope === 'local' || scope === 'worktree';
}

/** A setting's value as git reads a path, from `folder` if it is relative. */
export function pathOf({ value }: GitSetting, folder: string, { HOME }: Environment): string {
  return value.startsWith('~/') && HOME !== undefined
    ? joinUnresolved(HOME, value.slice(2))
    : joinUnresolved(folder, value);
}

/** The files that these settings include, whether or not they exist. */
export function includedFiles(settings: GitSetting[], env: Environment): string[] {
  return settings.flatMap((setting) =>
    setting.file !== undefined && /^include(if\..*)?\.path$/s.test(setting.key)
      ? pathOf(setting, dirname(setting.file), env)
      : [],
  );
}

/** The person's own lists of ignored files and of attributes, whether or not they exist. */
export function personalFiles(
  settings: GitSetting[],
  env: Environment,
): { ignore: string; attributes: string } {
  const folder = join(env.XDG_CONFIG_HOME || join(env.HOME ?? '/', '.config'), 'git');
  const find = (key: string, usual: string): string => {
    const setting = settings.findLast((other) => other.key === key && !isOfRepository(other));
    const isNamed = setting !== undefined && (isAbsolute(setting.value) || setting.value.startsWith('~/'));
    return isNamed ? pathOf(setting, '/', env) : join(folder, usual);
  };
  return {
    ignore: find('core.excludesfile', 'ignore'),
    attributes: find('core.attributesfile', 'attributes'),
  };
}
