// The one listing of a plan. The terminal, the console, the exports and the diff all render it.
import { describeBase, indentedJson, plural } from '@farero/base';
import { describeUnmetered, priceFigure, type Limits, type Plan, type PlanPackage } from '@farero/workflows';
import prettyMilliseconds from 'pretty-ms';
import { factsOf, listOf, type Fact, type Value } from '../diff/fact.ts';
import { shownFacts, type Entry, type PlanFact } from './fact.ts';

/** All of a plan but its objective, its roles and its instructions. */
export function listPlan(plan: Plan, commitLength?: number): PlanFact[] {
  return shownFacts(planEntries(plan, commitLength));
}

export function planEntries(plan: Plan, commitLength = 12): Entry[] {
  const { workflow, template, labels = {}, limits, requirements, simulate, unattended, allowAll } = plan;
  const { roles, reviewLast, failOn, checks, resultSchema } = requirements;
  return [
    {
      label: 'Template',
      value: workflow,
      suffix: template.title === undefined ? '' : ` (${template.title})`,
      compared: factsOf('revision', { template: workflow }),
    },
    { label: 'Labels', value: labelWords(labels), compared: factsOf('settings', labels, 'label ') },
    ...packageEntries(plan),
    setting('Project', 'project file', plan.projectFile),
    setting(
      'Rules',
      'rules',
      plan.rules &&
        (plan.rules.commit ? `from ${plan.rules.commit.slice(0, commitLength)}` : 'none: there is no base'),
    ),
    { label: 'Continues', value: plan.continues?.run },
    { label: 'Fixes', value: plan.fixes },
    { label: 'Repeats', value: plan.repeats },
    setting('PR', 'pull request', plan.pullRequest?.url),
    ...workspaceEntries(plan, commitLength),
    ...accessEntries(plan),
    { label: 'Limits', value: limitWords(limits), compared: comparedLimits(limits) },
    { label: 'Spending', value: describeUnmetered(plan) },
    setting('Required', 'required roles', listOf(roles)),
    setting('Last review', 'review last', listOf(reviewLast)),
    setting(
      'Findings',
      'findings',
      plan.findings && (failOn ? `fail the run from ${failOn} up` : 'are recorded'),
    ),
    ...checks.map((value) => ({ label: 'Check', value })),
    {
      label: 'Result',
      value: resultSchema === undefined ? '' : 'must fit a schema',
      compared: settings({ checks: listOf(checks, '\n'), 'result schema': indentedJson(resultSchema) }),
    },
    {
      label: 'Questions',
      value: unattended ? 'none: the run is unattended' : '',
      compared: settings({ unattended }),
    },
    {
      label: 'Agents',
      value: simulate && 'simulated; no model is called',
      compared: settings({ simulation: simulate && (simulate.script ?? 'no script') }),
    },
    {
      label: 'Requests',
      value: allowAll ? 'all granted to roles that may write' : '',
      compared: settings({ 'allow all': allowAll }),
    },
    ...Object.entries(plan.prices).map(([model, price]) => ({
      label: 'Price',
      value: model,
      suffix: `: ${priceFigure(price)}`,
      compared: settings({ [`price of ${model}`]: priceFigure(price) }),
    })),
    // These come late, so that a diff lists the changed settings before the link to the earlier run.
    {
      compared: settings({
        independence: plan.independence,
        'follows up': plan.continues?.run,
        repeats: plan.repeats,
        fixes: plan.fixes,
      }),
    },
    setting('Engine', 'engine', plan.engineVersion),
  ];
}

function packageEntries({ packages, revision, config }: Plan): Entry[] {
  const origin = packages.find((pack) => pack.revision === revision);
  const titleOf = ({ name, version }: PlanPackage): string => [name, version].join(' ').trim();
  return [
    { label: 'Package', ...(origin && { value: titleOf(origin), suffix: ` from ${origin.source}` }) },
    { label: 'Revision', value: revision ?? '' },
    {
      label: 'Config',
      value: labelWords(asJson(config)),
      suffix: Object.keys(config).length === 0 ? 'none' : '',
    },
    ...packages
      .filter((pack) => pack !== origin)
      .flatMap((pack) => [
        { label: pack.added ? 'Plugin' : 'With', value: titleOf(pack), suffix: ` ${pack.revision}` },
        { label: 'Source', value: pack.source },
        { label: 'Config', value: labelWords(asJson(pack.config)) },
      ]),
    { compared: packages.flatMap(comparedPackage) },
  ];
}

function comparedPackage({ name, version, revision, source, config, instructions }: PlanPackage): Fact[] {
  return [
    ...factsOf('revision', { version, revision, source }, `${name} `),
    { section: 'revision', subject: `${name} instructions`, value: instructions, isText: true },
    ...factsOf('configuration', asJson(config), `${name} `),
  ];
}

function workspaceEntries(
  { workspace, worktree, unkept, setup, roles }: Plan,
  commitLength: number,
): Entry[] {
  const { path, head, branch, commit, base, mergeBase } = workspace;
  return [
    {
      label: 'Workspace',
      value: path,
      suffix: worktree ? ' (in a private clone)' : '',
      compared: settings({ workspace: path, worktree }),
    },
    {
      label: roles[0].enforcement === 'os' ? 'Read-only' : 'Not kept',
      value: listOf(unkept),
      suffix: unkept && ' (too large to keep, or unreadable)',
    },
    setting('Setup', 'setup', setup),
    {
      label: 'Commit',
      value: commit && commit.slice(0, commitLength) + (branch === undefined ? '' : ` on ${branch}`),
      suffix:
        head === undefined ? '' : ` (${head === commit ? '' : `${head}, `}in place of the checkout's files)`,
      compared: settings({ head, branch, commit }),
    },
    { label: 'Base', value: describeBase(workspace), compared: settings({ base, 'merge base': mergeBase }) },
  ];
}

/** What the user has let into the sandboxes: by their settings, for this run alone, and for each provider. */
function accessEntries(plan: Plan): Entry[] {
  const { readable, writable, hosts = [], allowHosts = [], passEnv } = plan;
  const providers = Object.entries(plan.providers ?? {});
  const tagged = (entries: string[], owner: string): string[] =>
    entries.map((entry) => `${entry} (${owner})`);
  const ofProviders = (kind: 'hosts' | 'writable'): string[] =>
    providers.flatMap(([name, grants]) => tagged(grants[kind], name));
  return [
    setting('Readable', 'readable', listOf(readable)),
    {
      label: 'Writable',
      value: listOf([...writable, ...ofProviders('writable')]),
      compared: settings({ writable: listOf(writable) }),
    },
    {
      label: 'Hosts',
      value: listOf([...hosts, ...tagged(allowHosts, 'this run'), ...ofProviders('hosts')]),
      compared: settings({ hosts: listOf([...hosts, ...allowHosts]) }),
    },
    setting('Variables', 'passEnv', listOf(passEnv)),
    ...providers.map(([name, grants]) => ({
      compared: settings({
        [`hosts of ${name}`]: listOf(grants.hosts),
        [`writable of ${name}`]: listOf(grants.writable),
      }),
    })),
  ];
}

export function limitWords(limits: Limits): string {
  const { maxParallel, maxTasks, maxTokens, maxCost, timeoutMs, idleTimeoutMs, maxWaitMs } = limits;
  return [
    plural(maxTasks, 'task'),
    `${maxParallel} at a time`,
    ...(maxTokens === undefined ? [] : [plural(maxTokens, 'token')]),
    ...(maxCost === undefined ? [] : [`$${maxCost}`]),
    ...(timeoutMs === undefined ? [] : [`${prettyMilliseconds(timeoutMs)} in all`]),
    `${prettyMilliseconds(idleTimeoutMs)} of silence`,
    ...(maxWaitMs ? [`${prettyMilliseconds(maxWaitMs)} for a quota`] : []),
  ].join(', ');
}

function comparedLimits(limits: Limits): Fact[] {
  const { maxParallel, maxTasks, maxTokens, maxCost, timeoutMs, idleTimeoutMs, maxWaitMs } = limits;
  return settings({
    maxParallel,
    maxTasks,
    maxTokens,
    maxCost,
    timeout: timeoutMs && prettyMilliseconds(timeoutMs),
    idleTimeout: prettyMilliseconds(idleTimeoutMs),
    maxWait: maxWaitMs && prettyMilliseconds(maxWaitMs),
  });
}

export function labelWords(labels: Record<string, string>): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(', ');
}

function asJson(config: Plan['config']): Record<string, string> {
  return Object.fromEntries(Object.entries(config).map(([key, value]) => [key, JSON.stringify(value)]));
}

/** A fact that is compared just as it is shown. `subject` is its name in a diff. */
function setting(label: string, subject: string, value: string | undefined): Entry {
  return { label, value, compared: settings({ [subject]: value }) };
}

function settings(values: Record<string, Value>): Fact[] {
  return factsOf('settings', values);
}
