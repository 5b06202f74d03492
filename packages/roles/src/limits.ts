import { replaceModels } from './commands.ts';
import type { RoleProblem } from './problem.ts';
import type { Level } from './resolved-role.ts';

const MAX_ROLES = 256;
export const MAX_CHOICES = 16;

export function checkRoleCount(count: number): RoleProblem | undefined {
  if (count <= MAX_ROLES) return undefined;
  const message = `A run can have at most ${MAX_ROLES} roles, and this one has ${count}.`;
  return { code: 'too-many-roles', roles: [], message, hint: 'Split the template into smaller ones.' };
}

export function checkChoiceCount(selector: string, count: number, level: Level): RoleProblem | undefined {
  if (count <= MAX_CHOICES) return undefined;
  return {
    code: 'too-many-models',
    roles: [selector],
    message: `A role can list at most ${MAX_CHOICES} models, and ${selector} lists ${count}.`,
    hint: `Give it a shorter list: ${replaceModels(selector, level)}`,
  };
}
