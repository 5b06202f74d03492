import { elapsed, plural } from '@farero/base';
import { costFigure, shortName, tokenFigure, totalTokens, type Usage } from '@farero/sdk';
import type { RunProgress, TaskProgress } from '../driving/run-progress.ts';
import { leadsOf } from '../output/align.ts';
import { cyan, dim, line, table, type Block, type Text } from '../output/blocks.ts';
import { branches } from './tree.ts';
import { statusMark, statusWord } from './words.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

/** Which tasks keep their row when the window is too low for all. */
const RANK: Record<TaskProgress['status'], number> = {
  waiting: 0,
  running: 0,
  failed: 1,
  queued: 2,
  cancelled: 3,
  completed: 3,
};

type Detail = 'time' | 'tokens' | 'cost';

/** The first set that fits is shown. A figure is whole or absent, since a cost that is cut could pass for the total. */
const DETAILS: Detail[][] = [['time', 'tokens', 'cost'], ['time', 'cost'], ['cost'], ['time']];

interface Frame {
  /** The most rows to draw. */
  height: number;
  width: number;
  now: number;
  /** Counts redraws. Absent for the picture that stays when the run has stopped. */
  frame: number | undefined;
}

interface Row {
  task: TaskProgress;
  lead: string;
  below: string;
}

/** A row for each task, with what it is doing on a line below, and then the run's total. */
export function liveRows(progress: RunProgress, moment: Frame): Block[] {
  const { frame, width } = moment;
  const isLive = frame !== undefined && progress.isRunning;
  const all = [...progress.tasks.values()].map((task) =>
    isLive || task.status !== 'running' ? task : { ...task, status: 'waiting' as const, activity: undefined },
  );
  // When the run has stopped, its summary gives the total.
  const total = frame === undefined ? [] : totalLines(progress.usage, width);
  const height = total.reduce((left, text) => left - Math.ceil(text.length / width), moment.height);
  const shown = linesOf(all) <= height ? all : highestRanked(all, height - 1);
  const tree = branches(shown).map(({ item, lead, below }) => ({ task: item, lead, below }));
  const details = DETAILS.find((names) => widthOf(tree, names, moment) <= width) ?? [];
  const rows = tree.flatMap((row) => taskRows(row, details, moment));
  if (shown.length < all.length) rows.push([dim(`… and ${plural(all.length - shown.length, 'more task')}`)]);

  const used = new Set(all.map(({ role }) => role));
  const unused = progress.roles.filter((role) => !used.has(role)).map(shortName);
  if (frame !== undefined && unused.length > 0 && rows.length < height)
    rows.push([dim(`  no task yet: ${unused.join(', ')}`)]);
  return [table(rows, { clip: true }), ...total.map((text) => line(dim(text)))];
}

function totalLines(usage: Usage, width: number): string[] {
  // Some agents give their tokens only when a turn ends.
  const tokens = totalTokens(usage) === null ? [] : [`Tokens: ${tokenFigure(usage)}`];
  if (usage.cost === null && tokens.length === 0) return [];
  const parts = [...tokens, `Cost: ${costFigure(usage)}`];
  return parts.join('. ').length <= width ? [parts.join('. ')] : parts;
}

function taskRows({ task, lead, below }: Row, details: Detail[], moment: Frame): Text[][] {
  const { id, role, status, model = '' } = task;
  const mark =
    status === 'running' ? cyan(SPINNER.charAt((moment.frame ?? 0) % SPINNER.length)) : statusMark(status);
  const who = [dim(lead), mark, ` ${shortName(role)} `, dim(id)];
  const activity = activityOf(task);
  return [
    [who, statusWord(status), ...details.map((name) => detailOf(task, name, moment)), dim(model)],
    ...(activity ? [[[dim(below), '  ', activity]]] : []),
  ];
}

/** The call that has run longest, or else its last words. */
function activityOf({ status, calls, activity }: TaskProgress): Text | undefined {
  const [title] = status === 'running' ? calls.values() : [];
  if (title === undefined) return activity && dim(activity);
  return [cyan('▸ '), calls.size > 1 ? dim(`(1 of ${calls.size}) `) : '', title];
}

function detailOf({ startedAt, endedAt, usage }: TaskProgress, name: Detail, { now }: Frame): string {
  switch (name) {
    case 'time':
      return startedAt === undefined ? '' : elapsed((endedAt ?? now) - startedAt);
    case 'tokens':
      return totalTokens(usage) === null ? '' : `${tokenFigure(usage)} tokens`;
    case 'cost': {
      if (usage.cost === null) return '';
      // The total says in words that it is an estimate.
      const figure = costFigure({ ...usage, costSource: 'reported', assumedCost: undefined });
      return usage.costSource === 'estimated' ? `~${figure}` : figure;
    }
  }
}

/** The width of the rows up to the model, which may be cut. */
function widthOf(tree: Row[], details: Detail[], moment: Frame): number {
  const rows = tree.map(({ task, lead }) => [
    `${lead}● ${shortName(task.role)} ${task.id}`,
    task.status,
    ...details.map((name) => detailOf(task, name, moment)),
    '',
  ]);
  return leadsOf(rows, (text) => text.length)[0]?.length ?? 0;
}

function linesOf(tasks: TaskProgress[]): number {
  return tasks.reduce((lines, task) => lines + (activityOf(task) ? 2 : 1), 0);
}

function highestRanked(tasks: TaskProgress[], height: number): TaskProgress[] {
  // Live tasks oldest first, which keeps parents; ended ones newest first.
  const ranked = tasks.toSorted(
    (a, b) => RANK[a.status] - RANK[b.status] || (b.endedAt ?? 0) - (a.endedAt ?? 0),
  );
  const kept = new Set<TaskProgress>();
  let lines = 0;
  for (const task of ranked) {
    lines += linesOf([task]);
    if (lines > height) break;
    kept.add(task);
  }
  return tasks.filter((task) => kept.has(task));
}
