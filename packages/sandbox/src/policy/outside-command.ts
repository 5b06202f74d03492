import { isAbsolute, resolve } from 'node:path';
import { isInAny, leadsToFile, stepsTo } from '../paths.ts';
import { distrustedCheckouts } from '../process/engine-path.ts';
import type { Command } from '../process/resolve-program.ts';
import { commandsIn } from './shell-commands.ts';

/**
 * A path in the checkout of one of this process's runs that a command names or starts in. A writer could change what
 * is there, so such a command must not run outside the sandbox.
 */
export function checkoutPathIn({ command, args, cwd, env }: Command): string | undefined {
  // An argument may be a path with spaces, or a shell's script.
  const commands = [[command, ...args], ...args.flatMap((text) => commandsIn(text, env))];
  const paths = commands.flatMap((words) =>
    words.flatMap((word, at) => {
      const name = word.replace(/^[\w-]+=/, '');
      // A relative word that names nothing is more likely an entry of a vault.
      const isPath = isAbsolute(name) || words[at - 1] === 'cd' || leadsToFile(resolve(cwd, name));
      return isPath ? resolve(cwd, name) : [];
    }),
  );
  return [cwd, ...paths].find((path) => stepsTo(path).some((step) => isInAny(distrustedCheckouts(), step)));
}
