import type { PackageRole } from '@farero/manifest';
import { checkAgentFile, checkBinding } from './binding.ts';
import type { LocalRole, RoleContext } from './context.ts';
import { checkDeclaredRivals } from './independence/declared.ts';
import type { RoleProblem } from './problem.ts';
import type { ResolvedRole } from './resolved-role.ts';
import { parseSelector, unknownRole } from './selector.ts';
import { bindingOf, localRoleNames, localRoleOf } from './settings.ts';

/** What a role is, with its binding applied and before any model is chosen. */
export interface Definition extends Omit<ResolvedRole, 'delegation' | 'models' | 'modelsFrom' | 'skipped'> {
  /** Undefined when not declared: it then delegates only as a root. */
  delegation?: boolean;
  /** The name or profile of the provider that it must run on. */
  provider?: string;
  /** Only the roles that this one names, not those that name it. */
  independentFrom: string[];
}

export function definitionOf(context: RoleContext, selector: string): Definition | undefined {
  const role = context.packageRoles.get(selector);
  if (role === undefined) {
    const local = localRoleOf(context, selector);
    return local && defineLocal(selector, local);
  }
  const definition = definePackaged(selector, role);
  const binding = bindingOf(context, selector);
  if (binding === undefined) return definition;
  const narrowed = narrow(definition, localRoleOf(context, binding.to) ?? {});
  return { ...narrowed, boundTo: binding.to, boundAt: binding.level };
}

/** What keeps a role from running on any model: its binding, its agent file or its `requires`. */
export function checkDefinition(context: RoleContext, selector: string): RoleProblem[] {
  const binding = bindingOf(context, selector);
  const problems = [
    ...(binding === undefined ? [] : checkBinding(context, selector, binding.to)),
    ...(binding === undefined ? checkAgentFile(context, selector) : []),
    ...checkDeclaredRivals(context, binding?.to ?? selector),
  ];
  const role = context.packageRoles.get(selector);
  const reason = role && context.unmet(role, selector);
  if (reason === undefined) return problems;
  return problems.concat({
    code: 'requirement-unmet',
    roles: [selector],
    message: `${selector} is unavailable: ${reason.replace(/\.$/, '')}.`,
    hint: 'Meet that requirement, or choose a template without the role: farero workflows list',
  });
}

/** The names by which another role can declare independence of this one. */
export function namesOf({ selector, boundTo }: Definition): string[] {
  return boundTo === undefined ? [selector] : [selector, boundTo];
}

export function undefinedRole(context: RoleContext, selector: string): RoleProblem {
  return unknownRole(selector, [...context.packageRoles.keys(), ...localRoleNames(context)]);
}

function definePackaged(selector: string, role: PackageRole): Definition {
  const { title, description, instructions, readOnly, delegation, concurrent, fanout, provider } = role;
  const { package: name = '' } = parseSelector(selector);
  const independentFrom = role.requires.independentFrom.map((other) => `${name}/${other}`);
  const traits = { readOnly, delegation, concurrent, fanout, provider };
  return { selector, title, description, instructions, ...traits, independentFrom };
}

function defineLocal(selector: string, role: LocalRole): Definition {
  const { title, description, instructions = '', readOnly = false, delegation, concurrent = false } = role;
  return {
    selector,
    title,
    description,
    instructions,
    readOnly,
    delegation,
    concurrent,
    agentFile: role.agentFile?.path,
    independentFrom: role.requires?.independentFrom ?? [],
  };
}

/** Nothing here can widen access, even for a binding that `checkBinding` refuses. */
function narrow(role: Definition, local: LocalRole): Definition {
  return {
    ...role,
    title: role.title ?? local.title,
    description: role.description ?? local.description,
    instructions: [role.instructions, local.instructions].filter(Boolean).join('\n\n'),
    readOnly: role.readOnly || local.readOnly === true,
    delegation: local.delegation === false ? false : role.delegation,
    concurrent: role.concurrent && local.concurrent !== false,
    agentFile: local.agentFile?.path,
    independentFrom: [
      ...new Set([...role.independentFrom, ...(local.requires?.independentFrom ?? [])]),
    ].filter((other) => other !== role.selector),
  };
}
