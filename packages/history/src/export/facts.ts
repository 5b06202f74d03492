// What the Markdown and the HTML both say, as plain text that each then escapes.
import { elapsed, figure, groupBy, utcMinute } from '@farero/base';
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
import { closedFindings, placeWords, raisedByWords } from '../findings/finding-words.ts';
import { listPlan } from '../plan/list-plan.ts';
import { describeAccess, describeModels } from '../plan/list-role.ts';
import type { AttemptView, FindingView, RunView, TaskView } from '../run-view.ts';
import type { TaskTranscript } from '../transcript.ts';

export type Fact = [label: string, value: string];

export const ROLE_COLUMNS = ['Role', 'Access', 'Models, in order', 'Tasks', 'Tokens', 'Cost'];

export function totals(run: RunView): Fact[] {
  const facts = [
    ['Started', utcMinute(Date.parse(run.startedAt))],
    ['Took', timeTaken(run)],
    ['Tasks', figure(run.tasks.length)],
    ['Tokens', tokenFigure(run.usage)],
    ['Cost', costFigure(run.usage)],
  ];
  return facts.filter((fact): fact is Fact => Boolean(fact[1]));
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
  return plan.roles.map((role) => {
    const use = used.get(role.selector);
    return [
      role.selector,
      describeAccess(role),
      describeModels(role),
      ...(use ? [String(use.count), tokenFigure(use.usage), costFigure(use.usage)] : ['0', '–', '–']),
    ];
  });
}

export function planFacts({ plan, limits }: RunView): Fact[] {
  // An export is read away from the repository, so it names the commit in full.
  return listPlan({ ...plan, limits }, Infinity).map(({ label, value, suffix }) => [label, value + suffix]);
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

export function findingLine(finding: FindingView): string {
  return [placeWords(finding), finding.status, `raised by ${raisedByWords(finding)}`].join(' · ');
}

export function closedFindingLines({ findings }: RunView): string[] {
  return closedFindings(findings).map((finding) =>
    [`${finding.id} ${finding.title}`, findingLine(finding), finding.reason].filter(Boolean).join(' · '),
  );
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
  return groupBy(tasks, ({ parent }) => parent);
}

export function entryFact(entry: TaskTranscript['entries'][number]): Fact {
  const label = `${entry.type}, attempt ${entry.attempt}, ${entry.at.slice(11, 19)}`;
  if (entry.type === 'permission') return [label, `${entry.title}: ${entry.granted ? 'granted' : 'refused'}`];
  if (entry.type !== 'tool') return [label, entry.text];
  return [label, [`${entry.title}: ${entry.status}`, entry.input, entry.output].filter(Boolean).join('\n')];
}
