// What the Markdown and the HTML both say, as plain text that each then escapes.
import { elapsed, figure, utcMinute } from '@farero/base';
import { formatModelChoice } from '@farero/roles';
import {
  addUsage,
  costFigure,
  hasUnknownCost,
  NO_USAGE,
  tokenFigure,
  totalTokens,
  type Plan,
  type Usage,
} from '@farero/workflows';
import type { AttemptView, RunView, TaskView } from '../run-view.ts';
import type { TaskTranscript } from '../transcript.ts';

export type Fact = [label: string, value: string];

export const ROLE_COLUMNS = ['Role', 'Access', 'Models, in order', 'Tasks', 'Tokens', 'Cost'];

export function totals(run: RunView): Fact[] {
  return known([
    ['Started', utcMinute(Date.parse(run.startedAt))],
    ['Took', timeTaken(run)],
    ['Tasks', figure(run.tasks.length)],
    ['Tokens', tokenFigure(run.usage)],
    ['Cost', costFigure(run.usage)],
  ]);
}

export function roleRows({ plan, tasks }: RunView): string[][] {
  const used = new Map<string, { count: number; usage: Usage }>();
  for (const { role, attempts } of tasks) {
    const { count, usage } = used.get(role) ?? { count: 0, usage: NO_USAGE };
    const before: Usage = hasUnknownCost(attempts) ? { ...usage, partialCost: true } : usage;
    used.set(role, {
      count: count + 1,
      usage: attempts.reduce((sum, next) => addUsage(sum, next.usage), before),
    });
  }
  return plan.roles.map(({ selector, readOnly, enforcement, models }) => {
    const use = used.get(selector);
    return [
      selector,
      `${readOnly ? 'read-only' : 'may write'}, level ${enforcement}`,
      models.map(formatModelChoice).join(' → '),
      ...(use ? [String(use.count), tokenFigure(use.usage), costFigure(use.usage)] : ['0', '–', '–']),
    ];
  });
}

export function planFacts({ plan, limits }: RunView): Fact[] {
  const { workspace, requirements } = plan;
  return known([
    ['Template', plan.workflow],
    ['Labels', pairs(plan.labels ?? {})],
    ...plan.packages.flatMap(({ name, version, source, revision, config }): Fact[] => [
      ['Package', `${[name, version].join(' ').trim()} from ${source}`],
      ['Revision', revision],
      ['Configuration', pairs(config)],
    ]),
    ['Workspace', workspace.path + (plan.worktree ? ' (in a private clone)' : '')],
    ['Commit', workspace.commit && [workspace.commit, workspace.branch].filter(Boolean).join(' on ')],
    ['Base', workspace.base],
    ['Continues', plan.continues?.run],
    ['Repeats', plan.repeats],
    ['Limits', pairs(limits)],
    ['Required', requirements.roles.join(', ')],
    ...requirements.checks.map((command): Fact => ['Check', command]),
    ['Engine', plan.engineVersion],
  ]);
}

export function titleOf({ template, workflow }: Plan): string {
  return template.title ?? workflow;
}

/** What a reader must know before trusting the report. */
export function notices({ plan, reason, endedAt }: RunView): string[] {
  return [
    ...(reason ? [reason.message] : []),
    ...(endedAt === undefined ? ['This run has not ended.'] : []),
    ...(plan.simulate ? ['The agents were simulated. No model was called.'] : []),
  ];
}

export function attemptWords(attempt: AttemptView, before: AttemptView | undefined): string {
  const { model, confirmedModel, outcome, error, usage } = attempt;
  const name = formatModelChoice(attempt);
  const confirmation = confirmedModel === null ? ' (not confirmed)' : ` (ran as ${confirmedModel})`;
  return [
    name + (confirmedModel === model ? '' : confirmation),
    before && formatModelChoice(before) !== name && 'fallback',
    error ? `${outcome}, ${error.kind}: ${error.message}` : outcome,
    totalTokens(usage) !== null && `${tokenFigure(usage)} tokens`,
    usage.cost !== null && costFigure(usage),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Why a task ended, unless its last attempt says so already. */
export function endingOf({ error, attempts }: TaskView): string | undefined {
  return error?.message === attempts.at(-1)?.error?.message ? undefined : error?.message;
}

export function timeTaken({
  startedAt,
  endedAt,
}: Pick<TaskView, 'startedAt' | 'endedAt'>): string | undefined {
  if (startedAt === undefined || endedAt === undefined) return undefined;
  return elapsed(Date.parse(endedAt) - Date.parse(startedAt));
}

/** Tasks by their parent. The root is under `undefined`. */
export function childrenOf(tasks: TaskView[]): Map<string | undefined, TaskView[]> {
  const children = new Map<string | undefined, TaskView[]>([[undefined, []]]);
  for (const task of tasks) children.set(task.id, []).get(task.parent)?.push(task);
  return children;
}

export function entryFact(entry: TaskTranscript['entries'][number]): Fact {
  const label = `${entry.type}, attempt ${entry.attempt}, ${entry.at.slice(11, 19)}`;
  if (entry.type === 'permission') return [label, `${entry.title}: ${entry.granted ? 'granted' : 'refused'}`];
  if (entry.type !== 'tool') return [label, entry.text];
  return [label, [`${entry.title}: ${entry.status}`, entry.input, entry.output].filter(Boolean).join('\n')];
}

function pairs(values: object): string {
  return Object.entries(values)
    .map(([key, value]) => `${key}=${JSON.stringify(value)}`)
    .join(', ');
}

function known(facts: [string, string | undefined][]): Fact[] {
  return facts.filter((fact): fact is Fact => Boolean(fact[1]));
}
