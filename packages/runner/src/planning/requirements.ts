import path from 'node:path';
import { FareroError } from '@farero/base';
import type { Requirements } from '@farero/workflows';
import type { PlanOptions } from '../api/options.ts';
import { selectorOf } from './role-context.ts';

/** `selectors` are the run's roles, the root first. */
export async function resolveRequirements(
  cwd: string,
  selectors: string[],
  { requireRoles = [], checks = [], resultSchema }: PlanOptions,
): Promise<Requirements> {
  const named = requireRoles.flatMap((name) => (name === 'all' ? selectors : selectorOf(name, selectors)));
  return {
    roles: selectors.slice(1).filter((selector) => named.includes(selector)),
    checks: checks.map((command) => requireCommand('--check', command)),
    resultSchema:
      resultSchema === undefined
        ? undefined
        : await (await import('./result-schema.ts')).readResultSchema(path.resolve(cwd, resultSchema)),
  };
}

/** An unset variable in a script would otherwise make a check that always passes. */
export function requireCommand(flag: string, command: string): string {
  if (command.trim() !== '') return command;
  throw new FareroError('usage', 'bad-value', `${flag} is empty.`, {
    hint: `Give it a shell command in quotes, as in ${flag} "npm test".`,
  });
}
