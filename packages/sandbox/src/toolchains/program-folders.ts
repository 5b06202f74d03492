import { dirname, isAbsolute } from 'node:path';
import { futurePathOf, isInAny, isLinkedIn, realPathOf, statsOf } from '../paths.ts';
import type { Environment } from '../process/environment.ts';
import { fewestPaths } from './fewest-paths.ts';
import { sharedFolderTest } from './folders.ts';
import { isProgramFolder, nodePackageOf } from './installation.ts';
import { isExecutable, ProgramPaths } from './programs.ts';

/**
 * What to list as `readable` so that a command can start wherever it is installed: each file that it names by
 * absolute path, with that file's Node package or the least that it needs of its installation.
 *
 * A writer or a commit could make a file in one of the `checkouts` lead anywhere, by a link or by its first line. So
 * such a file brings nothing from outside them, and a link there leads only to a program.
 */
export function programFolders(
  command: string[],
  env: Environment = process.env,
  checkouts: string[] = [],
): string[] {
  const isShared = sharedFolderTest(env);
  // Even a system folder may hold a hidden one, such as the engine's home with its adapters.
  const isSystem = (): boolean => false;
  const isInCheckout = (path: string): boolean => isInAny(checkouts, futurePathOf(path));
  const keptInside = (paths: string[]): string[] =>
    paths.filter((path) => isInCheckout(path) && !isLinkedIn(checkouts, path));
  const paths = command.flatMap((word) => {
    const file = isAbsolute(word) ? realPathOf(word) : undefined;
    if (file === undefined || !statsOf(file)?.isFile()) return [];
    const programs = new ProgramPaths(isShared, isSystem);
    if (isLinkedIn(checkouts, word) && !(isInCheckout(file) && isExecutable(file))) {
      // As with `.venv/bin/python`, the link still works if it leads to one of the person's toolchains.
      if (isProgramFolder(dirname(word))) programs.addFolder(dirname(word));
      return keptInside([...programs.paths]);
    }
    programs.addProgram(word);
    const needed = [...programs.paths, nodePackageOf(file, isShared) ?? []].flat();
    return isInCheckout(file) ? [word, ...keptInside(needed)] : needed;
  });
  return fewestPaths(paths, isSystem);
}

let ofNode: string[] | undefined;

/** The same for the Node that runs the engine. */
export function nodeFolders(): string[] {
  return (ofNode ??= programFolders([process.execPath]));
}
