import { resolve } from 'node:path';
import { FareroError, isWithin } from '@farero/base';
import type { Mount } from '../confinement/confinement.ts';
import { futurePathOf, statsOf } from '../paths.ts';
import type { Environment } from './environment.ts';
import { findProgram } from './find-program.ts';
import type { Program } from './launcher.ts';

export interface Command {
  /** A path, relative to `cwd`, or a name to look for on the PATH of `env`. */
  command: string;
  args: string[];
  cwd: string;
  /** The whole environment: nothing is inherited. The wrapper adds `PWD`. */
  env: Environment;
}

/** Finds the reasons why a program could not start, which a wrapper would only turn into an exit code. */
export function resolveProgram({ command, args, cwd, env }: Command, mounts: Mount[] = []): Program {
  const folder = futurePathOf(cwd);
  // A mounted copy of the workspace may have a folder that has since been removed from the checkout.
  const isInCopy = mounts.some(({ path, access }) => access !== 'private' && isWithin(path, folder));
  if (!isInCopy && !statsOf(folder)?.isDirectory()) {
    throw cannotStart(
      command,
      `there is no folder ${cwd} to run it in`,
      'Check that the folder still exists.',
    );
  }
  const path = findProgram(command.includes('/') ? resolve(folder, command) : command, env);
  if (path === undefined) {
    const reason = command.includes('/') ? 'it is not an executable file' : 'it is not on PATH';
    throw cannotStart(command, reason, 'Install it, or correct its path or permissions.');
  }
  const variables: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (value === undefined) continue;
    // A NUL would end the value early in bubblewrap's option list, and the rest would be read as options.
    if (!/^[^=\0]+$/.test(name) || value.includes('\0')) {
      const reason = `${JSON.stringify(name)} cannot be set as an environment variable`;
      throw cannotStart(
        command,
        reason,
        'A name cannot be empty or hold "=", and a value cannot hold a NUL.',
      );
    }
    variables[name] = value;
  }
  return { argv: [path, ...args], cwd: folder, env: variables };
}

export function cannotStart(command: string, reason: string, hint: string): FareroError {
  return new FareroError('failed', 'cannot-start', `Cannot start ${command}: ${reason}.`, { hint });
}
