import { headOf } from '@farero/base';
import type { PinnedPackage } from '@farero/plugins';
import { parseSelector, shortName } from '@farero/roles';
import { delegatesOf, hasMembers, hasOwnClone, makersOf, type Plan, type PlanRole } from '@farero/workflows';
import type { Guidance } from '../workspace/repository-guidance.ts';
import { describeAbsentTools } from './absent-tools.ts';
import { describeSandbox, describeWorkspace, type Place } from './access.ts';
import { describeSkillFolders, roleText } from './plugin-text.ts';
import { describePullRequest } from './pull-request.ts';
import { describeRules, describeSkills } from './repository.ts';
import { join } from './text.ts';

const MAX_DESCRIPTION_CHARS = 300;

/** What a task is told before its brief: the engine's preamble, then its role's, its package's and the repository's words. */
export function writeInstructions(
  plan: Plan,
  role: PlanRole,
  place: Place,
  packages: readonly PinnedPackage[],
  { rules, skills }: Guidance,
): string {
  const owner = plan.packages.find(({ name }) => name === parseSelector(role.selector).package);
  const preamble = [
    '# This run',
    describeJob(plan, role),
    describeWorkspace(plan, role, place),
    plan.pullRequest && describePullRequest(plan.pullRequest),
    describeSandbox(place),
    describeRoster(plan, role),
    describeAsking(plan, role),
    role === plan.roles[0] ? describeRequirements(plan) : describeDuties(plan, role, place),
    plan.findings && describeFindings(plan, role),
    owner &&
      `Read the skills, commands and configuration of the package with plugin_guide, plugin "${owner.name}".`,
    describePlugins(plan),
    describeSkillFolders(packages),
  ];
  const own = role.instructions === '' ? [] : ['# Your role', roleText(plan, role, packages)];
  const shared =
    owner?.instructions === undefined ? [] : [`# From the package ${owner.name}`, owner.instructions];
  const absent = describeAbsentTools([...own, ...shared, plan.template.objective].join('\n'), role);
  const repository = [describeRules(plan, rules, place.workspace), describeSkills(skills)];
  return join([...preamble, absent, ...own, ...shared, ...repository]);
}

function describePlugins({ packages }: Plan): string {
  const names = packages.filter(({ added }) => added).map(({ name }) => `"${name}"`);
  if (names.length === 0) return '';
  return `The person added these packages to the run: ${names.join(', ')}. Before you begin, read what each offers with plugin_guide, and use the skills and commands that fit your task.`;
}

function describeJob(plan: Plan, role: PlanRole): string {
  const reader =
    role === plan.roles[0] ? 'the person who started the run' : 'the agent that gave you the task';
  return (
    `You are the role ${role.selector} in the workflow ${plan.workflow}. The engine's tools are on the MCP server "farero". ` +
    `The last message of your last turn is your report. It is all that ${reader} gets from you, so make it complete.`
  );
}

function describeRoster(plan: Plan, role: PlanRole): string {
  const delegates = delegatesOf(plan, role.selector);
  if (delegates.length === 0)
    return 'You cannot delegate. Where your instructions give a job to another agent, do it yourself.';
  return [
    'You may delegate to these roles:',
    ...delegates.map((delegate) => describeDelegate(plan, delegate)),
    '',
    'Where your instructions give a job to a role, agent or reviewer, call delegate_task, whatever means they name. ' +
      'A role sees only the prompt that you write. The call returns at once, so start tasks that can run together first. ' +
      'Then end your turn to wait, which costs nothing: you will be woken with the reports.',
  ].join('\n');
}

function describeDelegate(plan: Plan, role: PlanRole): string {
  const makers = makersOf(role);
  const traits = [
    role.selector,
    role.readOnly ? 'read-only' : 'may write',
    ...(role.concurrent ? ['takes several tasks at once'] : []),
    ...(hasOwnClone(plan, role)
      ? ['works in a private clone, and its report says how to apply the changes']
      : []),
    ...(makers.length > 0 ? [`one per maker: ${makers.join(', ')}`] : []),
  ];
  const about = headOf(role.description ?? role.title ?? '', MAX_DESCRIPTION_CHARS).replace(/\s+/g, ' ');
  return `- ${shortName(role.selector)} (${traits.join('; ')})${about && `: ${about}`}`;
}

function describeRequirements(plan: Plan): string {
  const { roles, memberReported, reviewLast, checks, resultSchema } = plan.requirements;
  const isTeam = hasMembers(plan);
  return [
    isTeam && "The run cannot complete while a role's latest task has failed: delegate that work again.",
    roles.length === 0 &&
      isTeam &&
      !memberReported &&
      'If you use no member, call submit_result with your reason as "alone".',
    roles.length > 0 && `The run cannot complete without a report from each of: ${roles.join(', ')}.`,
    reviewLast &&
      `These roles must review the files after the last change to them, so delegate to them again after any change: ${reviewLast.join(', ')}. No finding of high or worse may stand at the end.`,
    ...checks.map((command) => `After your report the engine runs this check, which must pass: ${command}`),
    resultSchema !== undefined &&
      `Before your report, call submit_result with a result that fits this JSON Schema: ${JSON.stringify(resultSchema)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** What the requirements mean for a member. */
function describeDuties({ requirements, workspace }: Plan, role: PlanRole, { work }: Place): string {
  const { checks, reviewLast = [] } = requirements;
  return [
    ...(role.readOnly ? [] : checks).map(
      (command) => `At the end the engine runs this check, which must pass: ${command}`,
    ),
    reviewLast.includes(role.selector) && describeWork(work, workspace.commit),
  ]
    .filter(Boolean)
    .join('\n');
}

function describeWork(work: Place['work'], commit: string | undefined): string {
  if (work)
    return `The run began from commit ${work.from}. Its work is what you review, and \`git diff ${work.from} ${work.to}\` shows just that, new files included.`;
  if (commit === undefined) return '';
  return `The run began from commit ${commit}. Its work is what you review: \`git diff ${commit}\` shows it with any uncommitted work of the person's, and \`git status\` any new files.`;
}

function describeFindings(plan: Plan, role: PlanRole): string {
  const reporting =
    'Record each defect that you find with report_finding. One that is only in your report does not count.';
  return role === plan.roles[0]
    ? `${reporting} A member's findings come with its report: do not report them again. Check each, and give your verdict with settle_finding. Settle one that repeats another as a duplicate, so that the engine records who agrees.`
    : reporting;
}

function describeAsking(plan: Plan, role: PlanRole): string {
  if (plan.unattended) {
    return 'Nobody is there to answer or approve. Where your instructions say to ask the person, decide for yourself and say so in your report, or report what stops you.';
  }
  return role === plan.roles[0]
    ? 'There is no chat. Where your instructions say to ask the person, call ask_user and end your turn: the answer will wake you.'
    : 'You cannot reach the person. Where your instructions say to ask them, put the question in your report.';
}
