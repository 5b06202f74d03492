import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { KNOWN_AGENTS, knownAgentOf, type KnownAgent, type Provider } from '@farero/agents';
import { FareroError, suggest, type ErrorCode } from '@farero/base';
import { findProgram, realPathOf } from '@farero/sandbox';
import type { Home, ProviderSettings } from '@farero/store';
import { findNode } from '../install/find-node.ts';
import { installedProgram } from '../install/pinned-release.ts';

export const BUILT_IN_PROVIDERS: readonly string[] = ['offline', 'simulate'];

/** Resolves a provider's settings to a command that can be started. */
export async function toProvider(home: Home, name: string, definition: ProviderSettings): Promise<Provider> {
  const known = checkProvider(name, definition);
  const [program = '', ...args] = definition.command ?? (known ? defaultCommand(home, known) : []);
  // A relative path would be looked up in the workspace, where a cloned repository could supply the program.
  const found =
    program.includes('/') && !path.isAbsolute(program) ? undefined : findProgram(program, process.env);
  if (found === undefined) {
    const hint = known
      ? `Install it: farero providers add ${name} --install`
      : `Install it, or give its absolute path: farero providers add ${name} -- COMMAND...`;
    throw unusable(name, 'provider-not-installed', `there is no program ${program}`, hint);
  }
  // A script's `#!` line would pick the first Node on the PATH, which may be too old.
  const isScript = /\.[cm]?js$/.test(realPathOf(found) ?? '');
  if (!isScript || known?.node === undefined) return { ...definition, name, command: [found, ...args] };
  const command = [(await findNode(known)).path, found, ...args];
  const compileCache = path.join(home.compileCache, hash('sha256', JSON.stringify(command)).slice(0, 16));
  return { ...definition, name, command, compileCache };
}

/** Refuses a definition that could never work. Returns the known agent, if it has a profile. */
export function checkProvider(name: string, { profile, command }: ProviderSettings): KnownAgent | undefined {
  if (BUILT_IN_PROVIDERS.includes(name))
    throw unusable(name, 'provider-name-taken', 'a built-in agent has that name', 'Give it another.');
  const known = knownAgentOf({ profile });
  if (known !== undefined || (profile === undefined && command !== undefined)) return known;
  const choices = suggest(profile ?? name, Object.keys(KNOWN_AGENTS), '');
  const hint = `${choices} For any other ACP agent: farero providers add ${name} -- COMMAND...`;
  throw unusable(name, 'unknown-agent', `farero knows no agent called ${profile ?? name}`, hint);
}

function defaultCommand(home: Home, known: KnownAgent): string[] {
  const [program, ...args] = known.command;
  const adapter = installedProgram(home, known);
  return [existsSync(adapter) ? adapter : program, ...args];
}

function unusable(name: string, code: ErrorCode, problem: string, hint: string): FareroError {
  return new FareroError('refused', code, `Provider ${name} cannot be used: ${problem}.`, { hint });
}
