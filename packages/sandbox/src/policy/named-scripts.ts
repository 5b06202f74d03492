// Git runs the commands in its hooks and settings as the person, some of them for a mere `git status`.
import { constants } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { isWithin } from '@farero/base';
import type { GitSetting } from '../git/settings.ts';
import { ancestorsOf, isAccessible, linksTo, pathsIn, realPathOf, statsOf, textOf } from '../paths.ts';
import type { Environment } from '../process/environment.ts';
import { commandsIn } from './shell-commands.ts';
import { toolFolderAt } from '../workspace/tool-folders.ts';

const COMMAND_KEY =
  /^(core\.(fsmonitor|pager|editor|sshcommand|askpass)|diff\.external|.*\.(clean|smudge|process|command|textconv|driver|helper|program))$/s;
const BEFORE_PROGRAM = /^(exec|env|command|if|then|elif|else|do|while|!|\{|\w+=.*)$/s;
const INTERPRETER = /^(\.|source|(ba|da|z)?sh|node|tsx|bun|python[\d.]*|ruby|perl|php)$/;
const TOP_FOLDER = /\$\(git rev-parse --show-toplevel\)/g;
const OWN_FOLDER = /\$\(dirname (-- )?"?\$0"?\)/g;
const MAX_SCRIPT_BYTES = 256 * 1024;

/**
 * The scripts of the work tree at `root` that git's settings or the hooks in `hookFolders` start by name, directly or
 * through each other. Installed dependencies are left out, since a writer must be able to install them again.
 */
export function scriptsRunByGit(
  root: string,
  hookFolders: string[],
  settings: GitSetting[],
  env: Environment,
): string[] {
  const isInstalled = (file: string): boolean =>
    ancestorsOf(file).some(
      (above) => isWithin(root, dirname(above)) && toolFolderAt(above) === 'dependencies',
    );
  const isOwn = (file: string): boolean => isWithin(root, file) && !isInstalled(file);
  const scriptsIn = (text: string): string[] =>
    commandsIn(text, env)
      .flatMap((words) => programsOf(words, root))
      .map((word) => resolve(root, word))
      .flatMap((named) => {
        const real = realPathOf(named);
        if (real === undefined || !statsOf(real)?.isFile() || isInstalled(real)) return [];
        // A link on the way could be replaced, and only the name shows it.
        if (!isInstalled(named) && linksTo(named).some(({ path }) => isOwn(path))) return named;
        return isOwn(real) ? real : [];
      });
  const scriptsInFile = (file: string): string[] => {
    const stats = statsOf(realPathOf(file) ?? file);
    if (!stats?.isFile() || stats.size > MAX_SCRIPT_BYTES) return [];
    return scriptsIn(
      textOf(file)
        .replace(TOP_FOLDER, '.')
        .replace(OWN_FOLDER, () => `'${dirname(file)}'`),
    );
  };

  const commands = settings.filter(({ key }) => COMMAND_KEY.test(key));
  const hooks = hookFolders.flatMap(pathsIn).filter((hook) => !hook.endsWith('.sample'));
  const scripts = new Set([
    ...commands.flatMap(({ value }) => scriptsIn(value.replace(/^!/, '').replace(TOP_FOLDER, '.'))),
    ...hooks.flatMap(scriptsInFile),
  ]);
  for (const script of scripts) for (const other of scriptsInFile(script)) scripts.add(other);
  return [...scripts];
}

/** A command's other words, such as a file to lint, are not run. */
function programsOf(words: string[], cwd: string): string[] {
  const [program = '', ...args] = words.slice(words.findIndex((word) => !BEFORE_PROGRAM.test(word)));
  if (INTERPRETER.test(basename(program))) return args.filter((word) => !word.startsWith('-')).slice(0, 1);
  // In a list or in another language, a path that stands alone is usually data, as in `require('./package.json')`.
  return program.includes('/') && isAccessible(resolve(cwd, program), constants.X_OK) ? [program] : [];
}
