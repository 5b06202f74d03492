import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { isWithin } from '@farero/base';
import { ancestorsOf, realPathOf, statsOf } from '../paths.ts';
import { PRIVATE_FOLDERS } from './bubblewrap.ts';

/**
 * What to list as `readable` so that a command can start wherever it is installed: each file that it names by
 * absolute path, that file's package, and the `node_modules` folders in which Node would look.
 * None of it uncovers a hidden folder, since `hidden` wins over an equal or shallower entry.
 */
export function programFolders(command: string[]): string[] {
  const shared = [...PRIVATE_FOLDERS, tmpdir(), homedir()].flatMap((folder) => realPathOf(folder) ?? []);
  const isOwn = (folder: string): boolean => !shared.some((other) => isWithin(folder, other));
  const paths = command.flatMap((word) => {
    const file = isAbsolute(word) ? realPathOf(word) : undefined;
    if (file === undefined || !statsOf(file)?.isFile()) return [];
    const modules = ancestorsOf(file).map((folder) => join(folder, 'node_modules'));
    const home = installationOf(file, isOwn);
    return [word, ...(isOwn(home) ? [home] : []), ...modules.filter((folder) => existsSync(folder))];
  });
  return [...new Set(paths)];
}

function installationOf(file: string, isOwn: (folder: string) => boolean): string {
  const folder = dirname(file);
  const nodePackage = ancestorsOf(file).find(
    (above) => isOwn(above) && existsSync(join(above, 'package.json')),
  );
  if (nodePackage !== undefined) return nodePackage;
  // A program in PREFIX/bin loads its libraries from PREFIX/lib.
  return basename(folder) === 'bin' && isOwn(dirname(folder)) ? dirname(folder) : folder;
}
