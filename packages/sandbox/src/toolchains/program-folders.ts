import { isAbsolute } from 'node:path';
import { realPathOf, statsOf } from '../paths.ts';
import type { Environment } from '../process/environment.ts';
import { fewestPaths } from './fewest-paths.ts';
import { sharedFolderTest } from './folders.ts';
import { nodePackageOf } from './installation.ts';
import { ProgramPaths } from './programs.ts';

/**
 * What to list as `readable` so that a command can start wherever it is installed: each file that it names by
 * absolute path, with that file's Node package or the least that it needs of its installation. No interpreter is
 * followed through a path that `isUntrusted`.
 */
export function programFolders(
  command: string[],
  env: Environment = process.env,
  isUntrusted: (path: string) => boolean = () => false,
): string[] {
  const isShared = sharedFolderTest(env);
  // Even a system folder may hold a hidden one, such as the engine's home with its adapters.
  const isSystem = (): boolean => false;
  const programs = new ProgramPaths(isShared, isSystem, isUntrusted);
  const packages = command.flatMap((word) => {
    const file = isAbsolute(word) ? realPathOf(word) : undefined;
    if (file === undefined || !statsOf(file)?.isFile()) return [];
    programs.addProgram(word);
    return nodePackageOf(file, isShared) ?? [];
  });
  return fewestPaths([...programs.paths, ...packages], isSystem);
}

let ofNode: string[] | undefined;

/** `programFolders` for the Node that runs the engine. */
export function nodeFolders(): string[] {
  return (ofNode ??= programFolders([process.execPath]));
}
