import path from 'node:path';
import { FareroError } from '@farero/base';
import type { Requirements } from '@farero/workflows';
import type { Workflow } from '../catalog/templates.ts';
import { requireSelector } from '../roles/role-context.ts';
import type { PlanOptions } from './plan-options.ts';
import { readResultSchema } from './result-schema.ts';

export async function resolveRequirements(
  cwd: string,
  workflow: Workflow,
  { requireRoles = [], checks = [], resultSchema }: PlanOptions,
): Promise<Requirements> {
  return {
    roles: requiredRoles(workflow, requireRoles),
    checks: checks.map((command) => requireNonEmptyCommand('--check', command)),
    resultSchema:
      resultSchema === undefined ? undefined : await readResultSchema(path.resolve(cwd, resultSchema)),
  };
}

/** The members that must report: those that the template requires, and those that `--require-role` adds. */
export function requiredRoles({ selectors, requireRoles }: Workflow, added: string[] = []): string[] {
  const named = [...requireRoles, ...added].flatMap((name) =>
    name === 'all' ? selectors : requireSelector(name, selectors),
  );
  return selectors.slice(1).filter((selector) => named.includes(selector));
}

/** An empty command, as from an unset shell variable, would be a check that always passes. */
export function requireNonEmptyCommand(flag: string, command: string): string {
  if (command.trim() !== '') return command;
  throw new FareroError('usage', 'bad-value', `${flag} is empty.`, {
    hint: `Give it a shell command in quotes, as in ${flag} "npm test".`,
  });
}
