import { commandAvailability, keyChecker, type PinnedPackage } from '@farero/plugins';
import { describeRole, parseSelector, type RoleContext } from '@farero/roles';
import type { Engine, Settings } from '@farero/store';
import type { FoundWorkflow } from '../catalog/templates.ts';
import { refuseProblems, roleContext } from './role-context.ts';

/** Refuses a run that has a role whose `requires.commands` cannot be met. */
export function refuseUnmetCommands(
  engine: Engine,
  settings: Settings,
  { packages, selectors }: FoundWorkflow,
  readOnly = false,
): void {
  const alone = { ...roleContext(packages, [], settings), unmet: () => undefined };
  const context = withRequiredCommands(engine, packages, alone, readOnly);
  const problems = selectors
    .filter((selector) => context.packageRoles.get(selector)?.requires.commands.length)
    .flatMap((selector) => describeRole(context, selector).problems)
    .filter(({ code }) => code === 'requirement-unmet');
  refuseProblems(problems);
}

/** Extends `context` so that a role is unavailable if a command that it requires is. */
export function withRequiredCommands(
  engine: Engine,
  packages: readonly PinnedPackage[],
  context: RoleContext,
  readOnly = false,
): RoleContext {
  const unmetCommand: RoleContext['unmet'] = ({ requires }, selector) => {
    const pinned = packages.find(({ name }) => name === parseSelector(selector).package);
    if (pinned === undefined || requires.commands.length === 0) return undefined;
    // A binding or a flag may have made the role read-only.
    const caller = {
      readOnly: readOnly || describeRole(context, selector).readOnly,
      hasKey: keyChecker(engine),
    };
    for (const command of requires.commands) {
      const { reason } = commandAvailability({ pinned }, command, caller);
      if (reason !== undefined) return `it needs the command ${command}. ${reason}`;
    }
    return undefined;
  };
  return {
    ...context,
    unmet: (role, selector) => context.unmet(role, selector) ?? unmetCommand(role, selector),
  };
}
