import type { PackageRole, Template } from '../package.ts';
import type { DeclaredRole, Extension } from './extension.schema.ts';
import { readInstructions } from './instructions.ts';
import type { Scope } from './scope.ts';

export async function readRoles(extension: Extension, scope: Scope): Promise<Record<string, PackageRole>> {
  const roles = new Map<string, PackageRole>();
  for (const [name, role] of Object.entries(extension.roles ?? {})) {
    roles.set(name, {
      title: role.title,
      description: role.description,
      instructions: (await readInstructions(role, scope.at(name))) ?? '',
      readOnly: role.readOnly ?? false,
      delegation: role.delegation,
      concurrent: role.concurrent ?? false,
      fanout: role.fanout,
      provider: role.provider,
      models: role.models ?? [],
      requires: readRequirements(name, role, scope.at(name, 'requires'), extension),
    });
  }
  return Object.fromEntries(roles);
}

export function readTemplate(template: Template, scope: Scope, extension: Extension): Template {
  scope.at('roles').checkReferences('role', template.roles, extension.roles);
  return template;
}

function readRequirements(
  name: string,
  { requires: { commands = [], browser = false, independentFrom = [] } = {} }: DeclaredRole,
  scope: Scope,
  extension: Extension,
): PackageRole['requires'] {
  scope.at('commands').checkReferences('command', commands, extension.commands);
  scope.at('independentFrom').checkReferences('role', independentFrom, extension.roles);
  if (independentFrom.includes(name)) {
    scope.at('independentFrom', independentFrom.indexOf(name)).error({
      code: 'self-reference',
      message: `${name} cannot be independent from itself.`,
      fix: 'Name another role.',
    });
  }
  return { commands, browser, independentFrom };
}
