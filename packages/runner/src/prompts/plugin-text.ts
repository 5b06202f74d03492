// The text of a Claude Code plugin has placeholders, which Claude Code would fill in before a model sees it.
import { hasInlineShell } from '@farero/agent-files';
import type { PinnedPackage } from '@farero/plugins';
import { parseSelector, shortName } from '@farero/roles';
import type { Plan, PlanRole } from '@farero/workflows';
import { join } from './text.ts';

/** A command can repeat its arguments many times, so longer ones are referred to. */
const MAX_ARGUMENTS_CHARS = 2000;
const PLACEHOLDER = /\$\{CLAUDE_PLUGIN_ROOT\}|\$ARGUMENTS(?!\[\d)/g;
const NUMBERED_ARGUMENT = /\$ARGUMENTS\[\d|\$\d(?![\w.,])/;

/** A role's instructions, with the placeholders filled in if it comes from a Claude Code plugin. */
export function roleText(plan: Plan, role: PlanRole, packages: readonly PinnedPackage[]): string {
  const owner = packages.find(({ name }) => name === parseSelector(role.selector).package);
  if (owner?.package.format === undefined) return role.instructions;
  const isCommand = Object.values(owner.package.workflows).some(
    ({ roles }) => roles[0] === shortName(role.selector),
  );
  const text = role.instructions.replace(PLACEHOLDER, (found) =>
    found !== '$ARGUMENTS' ? owner.folder : isCommand ? argumentsOf(plan, role) : found,
  );
  if (!isCommand) return text;
  return join([
    text,
    hasInlineShell(role.instructions) &&
      'The shell commands marked with ! above have not been run. Run those whose output you need.',
    NUMBERED_ARGUMENT.test(role.instructions) &&
      'Where the text above numbers its arguments, it means the words of your task, in order.',
  ]);
}

/** A skill is read as it is, so the agent is told what its placeholders stand for. */
export function describeSkillFolders(packages: readonly PinnedPackage[]): string {
  return packages
    .filter(({ package: { format, skills } }) => format !== undefined && Object.keys(skills).length > 0)
    .map(
      ({ name, folder }) =>
        `In the skills of ${name}, \${CLAUDE_PLUGIN_ROOT} stands for ${folder}, and \${CLAUDE_SKILL_DIR} for the skill's own folder in it.`,
    )
    .join('\n');
}

function argumentsOf({ roles, objective, template, continues }: Plan, role: PlanRole): string {
  // A follow-up's objective is a later message of the same conversation.
  if (role !== roles[0] || continues || objective.length > MAX_ARGUMENTS_CHARS)
    return '(the task that you were given first)';
  return objective === template.defaultObjective ? '' : objective;
}
