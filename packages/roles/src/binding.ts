import { suggest } from '@farero/base';
import { fileFlag } from './commands.ts';
import type { RoleContext } from './context.ts';
import type { RoleProblem } from './problem.ts';
import { isAgentFile, shortName, unknownRole } from './selector.ts';
import { bindingLevel, localRoleNames, localRoleOf } from './settings.ts';

/** The problems with binding the package role `selector` to the local role `name`. */
export function checkBinding(context: RoleContext, selector: string, name: string): RoleProblem[] {
  const role = context.packageRoles.get(selector);
  const local = localRoleOf(context, name);
  const roles = [selector, name];
  const level = bindingLevel(context, selector, name);
  const undo = `farero roles reset ${selector}${fileFlag(level)}`;
  // A reset is suggested only for a saved binding. For a proposed one it would remove the role's current binding.
  const otherwise = level === undefined ? 'bind another role.' : `leave the role unbound: ${undo}`;

  if (role === undefined) {
    if (localRoleOf(context, selector) === undefined) {
      return [unknownRole(selector, [...context.packageRoles.keys()])];
    }
    const message = `${selector} is a local role, and only a package's role can be bound.`;
    return [{ code: 'invalid-binding', roles, message, hint: `Remove the binding: ${undo}` }];
  }
  if (local === undefined) {
    const names = localRoleNames(context);
    const isFile = isAgentFile(name) || names.some((other) => shortName(other) === name);
    const message = `${selector} cannot be bound to ${name}: there is no such ${isAgentFile(name) ? 'agent file' : 'local role'}.`;
    const hint = isFile
      ? unknownRole(name, names).hint
      : suggest(name, names, `Create it: farero roles create ${name}${fileFlag(level)}`);
    return [{ code: 'invalid-binding', roles, message, hint }];
  }

  const problems = checkAgentFile(context, name, roles);
  if (role.readOnly && local.readOnly !== true) {
    problems.push({
      code: 'binding-widens-access',
      roles,
      message: `${selector} is read-only, so it cannot be bound to ${name}, which may write.`,
      hint: isAgentFile(name)
        ? `Take editing out of ${local.agentFile?.path ?? name}, or ${otherwise}`
        : `Give ${name} "readOnly": true, or ${otherwise}`,
    });
  }
  // A role that does not declare delegation may delegate only as a root, but a binding holds in every template.
  if (local.delegation === true && role.delegation !== true) {
    problems.push({
      code: 'binding-adds-delegation',
      roles,
      message: `${selector} does not declare delegation, so it cannot be bound to ${name}, which does.`,
      hint: `Remove "delegation" from ${name}, or ${otherwise}`,
    });
  }
  return problems;
}

/** The problem with the agent file that the local role `name` is read from, if it is broken. */
export function checkAgentFile(context: RoleContext, name: string, roles = [name]): RoleProblem[] {
  const problem = localRoleOf(context, name)?.agentFile?.problem;
  return problem ? [{ code: 'invalid-agent-file', roles, ...problem }] : [];
}
