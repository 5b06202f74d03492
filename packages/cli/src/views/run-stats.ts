import { elapsed, figure, plural } from '@farero/base';
import { costFigure, tokenFigure, type RunStats, type RunTotals } from '@farero/sdk';
import { blank, bold, dim, facts, line, table, type Block, type Text } from '../output/blocks.ts';

export function statsView({ groups, total }: RunStats, by: string | undefined): Block[] {
  const summary = facts([
    ['Runs', `${figure(total.runs)} (${outcomeWords(total)})`],
    ['Tasks', figure(total.tasks)],
    ['Time', timeWords(total)],
    ['Tokens', tokenFigure(total.usage)],
    ['Cost', costWords(total)],
  ]);
  if (by === undefined) return [summary];
  const outcomes = by === 'role' || by === 'model' ? 'TASK OUTCOMES' : 'OUTCOMES';
  const head = [by.toUpperCase(), 'RUNS', 'TASKS', 'TIME', 'TOKENS', 'COST', outcomes];
  const rows = groups.map((group): Text[] => [
    group.key ?? dim('(none)'),
    figure(group.runs),
    figure(group.tasks),
    timeWords(group),
    tokenFigure(group.usage),
    costFigure(group.usage),
    outcomeWords(group),
  ]);
  return [table(rows, { head }), blank, line(bold('In all')), summary];
}

function outcomeWords({ outcomes }: RunTotals): string {
  return Object.entries(outcomes)
    .map(([outcome, count]) => `${figure(count)} ${outcome}`)
    .join(', ');
}

function timeWords({ durationMs }: RunTotals): string {
  return durationMs === null ? '-' : elapsed(durationMs);
}

function costWords({ usage, unpricedTasks }: RunTotals): string {
  return costFigure(usage) + (usage.partialCost ? ` for ${plural(unpricedTasks, 'task')}` : '');
}
