import { indentedJson } from '@farero/base';
import { formatModelChoice, parseSelector } from '@farero/roles';
import { priceFigure, type Limits, type Plan, type PlanPackage, type PlanRole } from '@farero/workflows';
import prettyMilliseconds from 'pretty-ms';
import { factsOf, listOf, type Fact, type Value } from './fact.ts';

/** What a run was given. `other` is the plan that it will be compared with. */
export function planFacts(plan: Plan, limits: Limits, other: Plan): Fact[] {
  return [
    ...factsOf('revision', [['template', plan.workflow]]),
    ...plan.packages.flatMap(packageFacts),
    { section: 'objective', subject: 'objective', value: plan.objective, isText: true },
    ...factsOf('roles', [['roles', plan.roles.map((role) => role.selector).join(', ')]]),
    ...plan.roles.flatMap((role) => roleFacts(role, plan, other)),
    ...settingFacts(plan, limits),
  ];
}

function packageFacts({ name, version, revision, source, config, instructions }: PlanPackage): Fact[] {
  return [
    ...factsOf('revision', [
      [`${name} version`, version],
      [`${name} revision`, revision],
      [`${name} source`, source],
    ]),
    { section: 'revision', subject: `${name} instructions`, value: instructions, isText: true },
    ...factsOf(
      'configuration',
      Object.entries(config).map(([key, value]) => [`${name} ${key}`, JSON.stringify(value)]),
    ),
  ];
}

function roleFacts(role: PlanRole, plan: Plan, other: Plan): Fact[] {
  const { selector } = role;
  const planned = factsOf('models', [[`${selector} planned`, role.models.map(formatModelChoice).join(', ')]]);
  // The list of roles tells of one that only this run has.
  if (!other.roles.some((twin) => twin.selector === selector)) return planned;
  const owner = parseSelector(selector).package;
  const [ours, theirs] = [plan, other].map(({ packages }) => packages.find(({ name }) => name === owner));
  // With the same files, only a binding or a local role can have changed them.
  const section = ours?.revision === theirs?.revision ? 'roles' : 'revision';
  const servers = role.servers?.filter((server) => server.withheld === undefined);
  return [
    { section, subject: `${selector} instructions`, value: role.instructions, isText: true },
    ...factsOf('roles', [
      [`${selector} access`, `${role.readOnly ? 'read-only' : 'may write'}, level ${role.enforcement}`],
      [`${selector} bound to`, role.boundTo],
      [`${selector} delegation`, role.delegation],
      [`${selector} concurrent`, role.concurrent],
      [`${selector} fanout`, role.fanout],
      [`${selector} independent of`, listOf(role.independentFrom)],
      [`${selector} servers`, listOf(servers?.map((server) => server.name))],
    ]),
    ...planned,
  ];
}

function settingFacts(plan: Plan, limits: Limits): Fact[] {
  const { workspace, requirements } = plan;
  const prices = Object.entries(plan.prices);
  return factsOf('settings', [
    ...Object.entries(plan.labels ?? {}).map(([key, value]): [string, Value] => [`label ${key}`, value]),
    ['workspace', workspace.path],
    ['branch', workspace.branch],
    ['commit', workspace.commit],
    ['base', workspace.base],
    ['merge base', workspace.mergeBase],
    ['project file', plan.projectFile],
    ['worktree', plan.worktree],
    ['setup', plan.setup],
    ['independence', plan.independence],
    ['unattended', plan.unattended],
    ['allow all', plan.allowAll],
    ['readable', listOf(plan.readable)],
    ['writable', listOf(plan.writable)],
    ['hosts', listOf([...(plan.hosts ?? []), ...(plan.allowHosts ?? [])])],
    ['passEnv', listOf(plan.passEnv)],
    ...Object.entries(plan.providers ?? {}).flatMap(([name, { hosts, writable }]): [string, Value][] => [
      [`hosts of ${name}`, listOf(hosts)],
      [`writable of ${name}`, listOf(writable)],
    ]),
    ['required roles', listOf(requirements.roles)],
    ['checks', listOf(requirements.checks, '\n')],
    ['result schema', indentedJson(requirements.resultSchema)],
    ['maxParallel', limits.maxParallel],
    ['maxTasks', limits.maxTasks],
    ['maxTokens', limits.maxTokens],
    ['maxCost', limits.maxCost],
    ['timeout', limits.timeoutMs && prettyMilliseconds(limits.timeoutMs)],
    ['idleTimeout', prettyMilliseconds(limits.idleTimeoutMs)],
    ['maxWait', limits.maxWaitMs && prettyMilliseconds(limits.maxWaitMs)],
    ...prices.map(([model, price]): [string, Value] => [`price of ${model}`, priceFigure(price)]),
    ['simulation', plan.simulate && (plan.simulate.script ?? 'no script')],
    ['follows up', plan.continues?.run],
    ['repeats', plan.repeats],
    ['engine', plan.engineVersion],
  ]);
}
