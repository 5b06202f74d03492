import path from 'node:path';
import type { Provider } from '@farero/agents';
import { FareroError } from '@farero/base';
import { findProgram } from '@farero/sandbox';
import type { ProviderSettings } from '@farero/store';

export const BUILT_IN: readonly string[] = ['offline', 'simulate'];

/** A provider of the user's settings, ready to be launched. */
export function toProvider(name: string, { profile, command, env, passEnv }: ProviderSettings): Provider {
  const refuse = (code: string, problem: string, hint: string): never => {
    throw new FareroError('refused', code, `Provider ${name} cannot be used: ${problem}.`, { hint });
  };
  if (BUILT_IN.includes(name))
    return refuse('provider-name-taken', 'a built-in agent has that name', 'Give it another.');

  const [program, ...args] = command ?? [];
  const again = `farero providers add ${name} -- COMMAND...`;
  if (program === undefined)
    return refuse('provider-no-command', 'it has no command', `Give the command of an ACP agent: ${again}`);
  // A relative path would be the workspace's, and so a cloned repository's, to fill.
  const found =
    program.includes('/') && !path.isAbsolute(program) ? undefined : findProgram(program, process.env);
  if (found === undefined) {
    return refuse(
      'provider-not-installed',
      `there is no program ${program}`,
      `Install it, or give its absolute path: ${again}`,
    );
  }
  return { name, profile, command: [found, ...args], env, passEnv };
}
