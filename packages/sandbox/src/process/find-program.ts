import { delimiter, isAbsolute, resolve } from 'node:path';
import which from 'which';
import type { Environment } from './environment.ts';

const DEFAULT_PATH = '/usr/bin:/bin';

/** The absolute path of an executable file. A name with a slash is a path; any other is looked for on PATH. */
export function findProgram(name: string, env: Environment): string | undefined {
  // A relative entry means the current folder, where a cloned repository could supply the program.
  const folders = (env.PATH ?? DEFAULT_PATH).split(delimiter).filter((folder) => isAbsolute(folder));
  const candidates = name.includes('/') ? [resolve(name)] : folders.map((folder) => resolve(folder, name));
  return candidates.find((candidate) => which.sync(candidate, { nothrow: true }) !== null);
}
