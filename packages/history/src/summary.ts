import { groupBy, headOf, shellWord } from '@farero/base';
import {
  costFigure,
  hasUnknownCost,
  modelKey,
  stands,
  tokenFigure,
  type Changes,
  type Violation,
} from '@farero/workflows';
import { countWords, isFinishedReview } from './findings/finding-words.ts';
import type { CheckView, RunView, TaskView } from './run-view.ts';
import { branchesToApply } from './work-to-apply.ts';
import { describeWork, nameFiles } from './work.ts';

const MAX_QUOTE_LENGTH = 300;

type SummarizedRun = Omit<RunView, 'summary'>;

/** The engine's own account of a run. It grows with the roles, models and branches, not with the tasks. */
export function summarize(run: SummarizedRun): string[] {
  return [
    ...describeTeam(run),
    ...run.checks.map(describeCheck),
    ...describeViolations(run),
    ...describeRefusedHosts(run.refusedHosts),
    ...describeResults(run),
    ...describeFindings(run),
    ...describeNextCommands(run),
  ];
}

/** The summary for a page, which has places of its own for checks, hosts, findings and what to do next. */
export function summarizeForPage(run: SummarizedRun): string[] {
  return [...describeTeam(run), ...describeViolations(run), ...describeResults(run)];
}

function describeTeam(run: SummarizedRun): string[] {
  return [
    ...tally(run.tasks.map(describeTask), 'tasks'),
    ...tally(run.tasks.flatMap(describeFallbacks), 'times'),
    ...(run.unusedRoles.length > 0
      ? [`${run.endedAt === undefined ? 'Not used yet' : 'Never used'}: ${run.unusedRoles.join(', ')}`]
      : []),
    ...(run.alone === undefined ? [] : [`The root worked alone, and said: ${oneLine(run.alone)}`]),
  ];
}

function describeViolations({ tasks, violations }: SummarizedRun): string[] {
  const roles = new Map(tasks.map(({ id, role }) => [id, role]));
  return tally(
    violations.map((violation) => describeViolation(roles, violation)),
    'times',
  );
}

function describeResults(run: SummarizedRun): string[] {
  return [
    ...(run.changes && !run.plan.worktree ? [`Files changed: ${describeChanges(run.changes)}`] : []),
    ...describeWork(run),
    describeUsage(run),
  ];
}

function describeFindings(run: SummarizedRun): string[] {
  const { id, findings, endedAt } = run;
  // "No finding stands" would make a review that stopped halfway look clean.
  if (findings.length === 0 && !(run.plan.findings && isFinishedReview(run))) return [];
  const count = countWords(findings);
  if (!findings.some(stands)) return [count];
  const fix = endedAt === undefined ? '' : `. To fix them: farero runs fix ${id}`;
  return [count, `See the findings: farero runs findings ${id}${fix}`];
}

function describeNextCommands(run: SummarizedRun): string[] {
  const { id, plan, changes } = run;
  const [toApply, hasEdits] = [branchesToApply(run).length > 0, !plan.worktree && Boolean(changes?.count)];
  const commands = [
    `See the ${toApply ? 'work' : 'changes'}: farero runs changes ${id}`,
    ...(toApply ? [`To take it in: farero runs apply ${id}`] : []),
    ...(hasEdits ? [`To take ${toApply ? 'the edits' : 'them'} back: farero runs undo ${id}`] : []),
  ];
  return toApply || hasEdits ? [commands.join('. ')] : [];
}

/** Each distinct line once, with its count if it is repeated. */
function tally(lines: string[], unit: string): string[] {
  return [...groupBy(lines, String)].map(([line, { length }]) =>
    length === 1 ? line : `${line} (${length} ${unit})`,
  );
}

function describeTask({ role, status, error, attempts }: TaskView): string {
  const last = attempts.at(-1);
  const model = last ? ` on ${modelKey(last)}` : '';
  const caveat = last?.confirmedModel === null ? ' (the agent did not confirm the model)' : '';
  if (status === 'completed') return `${role} reported${model}${caveat}`;
  if (status === 'failed') return `${role} failed${model}: ${error?.kind ?? 'unknown'}`;
  return status === 'cancelled' ? `${role} was cancelled` : `${role} is ${status}${model}`;
}

function describeFallbacks({ role, attempts }: TaskView): string[] {
  return attempts.flatMap((attempt, index) => {
    const next = attempts[index + 1];
    if (attempt.error === undefined || next === undefined) return [];
    const [from, to] = [modelKey(attempt), modelKey(next)];
    const move = from === to ? `tried ${from} again` : `fell back from ${from} to ${to}`;
    return [`${role} ${move} after: ${attempt.error.kind}`];
  });
}

function describeCheck({ command, status, ending }: CheckView): string {
  if (status === 'failed') return `Check failed: ${oneLine(command)} (${ending ?? ''})`;
  return `Check ${status === 'passed' ? status : 'not run'}: ${oneLine(command)}`;
}

function oneLine(text: string): string {
  return headOf(text.trim().replace(/\s+/g, ' '), MAX_QUOTE_LENGTH);
}

function describeViolation(roles: Map<string, string>, violation: Violation): string {
  const roleOf = (id: string): string => roles.get(id) ?? id;
  const [role, files] = [roleOf(violation.task), describeChanges(violation)];
  if (violation.where === 'clone') return `Violation: read-only ${role} changed its private clone: ${files}`;
  const writers = [...new Set(violation.writers.map(roleOf))].join(', ');
  const caveat = writers === '' ? '' : ` (as did ${writers}, which may write)`;
  return `Violation: the workspace changed while read-only ${role} worked${caveat}: ${files}`;
}

function describeRefusedHosts(hosts: string[]): string[] {
  const [first] = hosts;
  if (first === undefined) return [];
  return [
    `Refused hosts: ${nameFiles(hosts)}. To allow one, start or resume with --allow-host ${shellWord(first)}`,
  ];
}

function describeChanges({ files, count }: Changes): string {
  return nameFiles(files, count);
}

function describeUsage({ usage, tasks }: SummarizedRun): string {
  const tokens = `Tokens: ${tokenFigure(usage)}`;
  if (usage.cost === null) return `${tokens}. Cost: unknown`;
  const unpriced = tasks.filter(({ attempts }) => hasUnknownCost(attempts));
  const roles = [...new Set(unpriced.map((task) => task.role))].join(', ');
  const assumed = tasks.flatMap(({ attempts }) => attempts.filter((attempt) => attempt.usage.assumedCost));
  return [
    `${tokens}. Cost: ${costFigure({ ...usage, partialCost: undefined })}`,
    roles === '' ? '' : `, plus an unknown amount for ${roles}`,
    assumed.length === 0 ? '' : `. No price is known for ${[...new Set(assumed.map(modelKey))].join(', ')}`,
  ].join('');
}
