import { describeBase, pageOf } from '@farero/base';
import type { Plan } from '@farero/sdk';
import { describeUnmetered, priceFigure } from '@farero/workflows';
import { blank, bold, dim, facts, line, quotation, type Block, type Text } from '../output/blocks.ts';
import { roleFacts } from './role-facts.ts';
import { labelWords, limitWords, plural } from './words.ts';

const LONGEST_OBJECTIVE = 4000;

export function planView(plan: Plan): Block[] {
  return [
    line(bold('Plan'), dim(' (nothing was started)')),
    facts([...planFacts(plan), ...priceFacts(plan)], 2),
    ...objectiveView(plan),
    ...plan.roles.flatMap((role, index) => [
      blank,
      line(bold(role.selector), dim(index === 0 ? ' (root)' : '')),
      facts([...roleFacts(role), ...serverFacts(role)], 2),
    ]),
  ];
}

function priceFacts({ prices }: Plan): [string, Text][] {
  return Object.entries(prices).map(([model, price]) => ['Price', [model, dim(`: ${priceFigure(price)}`)]]);
}

function serverFacts({ servers = [] }: Plan['roles'][number]): [string, Text][] {
  return servers.map(({ name, type, withheld }) =>
    withheld === undefined
      ? ['MCP server', [name, dim(` (${type})`)]]
      : ['Withheld', [name, dim(`: ${withheld}`)]],
  );
}

export function planFacts(plan: Plan): [string, Text | undefined][] {
  const { workflow, template, revision, config, workspace, simulate, requirements } = plan;
  const { path, branch, commit } = workspace;
  const settings = Object.entries(config).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const origin = plan.packages.find((pack) => pack.revision === revision);
  return [
    ['Template', [workflow, dim(template.title === undefined ? '' : ` (${template.title})`)]],
    ['Labels', labelWords(plan.labels)],
    ['Package', origin && [[origin.name, origin.version].join(' ').trim(), dim(` from ${origin.source}`)]],
    ['Revision', revision ?? undefined],
    ['Config', settings.join(', ') || dim('none')],
    ...plan.packages
      .filter((pack) => pack !== origin)
      .map((pack): [string, Text] => [
        'With',
        [[pack.name, pack.version].join(' ').trim(), dim(` ${pack.revision}`)],
      ]),
    ['Project', plan.projectFile],
    ['Continues', plan.continues?.run],
    ['Repeats', plan.repeats],
    ['Workspace', [path, dim(plan.worktree ? ' (in a private clone)' : '')]],
    [
      plan.roles[0].enforcement === 'os' ? 'Read-only' : 'Not kept',
      plan.unkept && [plan.unkept.join(', '), dim(' (too large to keep, or unreadable)')],
    ],
    ['Setup', plan.setup],
    ['Commit', commit && [commit.slice(0, 12), branch === undefined ? '' : ` on ${branch}`]],
    ['Base', describeBase(workspace)],
    ...accessFacts(plan),
    ['Limits', limitWords(plan.limits)],
    ['Spending', describeUnmetered(plan)],
    ['Required', requirements.roles.join(', ') || undefined],
    ...requirements.checks.map((command): [string, Text] => ['Check', command]),
    ['Result', requirements.resultSchema === undefined ? undefined : 'must fit a schema'],
    ['Questions', plan.unattended ? 'none: the run is unattended' : undefined],
    ['Agents', simulate && 'simulated; no model is called'],
    ['Requests', plan.allowAll ? 'all granted to roles that may write' : undefined],
  ];
}

/** What the person has let into the sandboxes. */
function accessFacts(plan: Plan): [string, Text | undefined][] {
  const providers = Object.entries(plan.providers ?? {});
  const list = (
    all: string[] | undefined,
    more: [owner: string, entries: string[]][] = [],
  ): string | undefined =>
    [
      ...(all ?? []),
      ...more.flatMap(([owner, entries]) => entries.map((entry) => `${entry} (${owner})`)),
    ].join(', ') || undefined;
  return [
    ['Readable', list(plan.readable)],
    [
      'Writable',
      list(
        plan.writable,
        providers.map(([name, { writable }]) => [name, writable]),
      ),
    ],
    [
      'Hosts',
      list(plan.hosts, [
        ['this run', plan.allowHosts ?? []],
        ...providers.map(([name, { hosts }]): [string, string[]] => [name, hosts]),
      ]),
    ],
    ['Variables', list(plan.passEnv)],
  ];
}

export function objectiveView({ objective }: Plan): Block[] {
  const { text } = pageOf(objective, 0, LONGEST_OBJECTIVE);
  const more = objective.length - text.length;
  return [
    ...quotation('Objective', text),
    ...(more > 0 ? [line(dim(`  … and ${plural(more, 'more character')}, which --json gives`))] : []),
  ];
}
