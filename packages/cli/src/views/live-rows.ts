import { elapsed, plural } from '@farero/base';
import { shortName } from '@farero/sdk';
import type { RunProgress, TaskProgress } from '../driving/run-progress.ts';
import { cyan, dim, table, type Block, type Text } from '../output/blocks.ts';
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

interface Frame {
  /** The most rows to draw. */
  height: number;
  now: number;
  /** Counts redraws. Absent for the picture that stays when the run has stopped. */
  frame: number | undefined;
}

export function liveRows({ tasks, roles }: RunProgress, moment: Frame): Block {
  const all = [...tasks.values()];
  const shown = all.length <= moment.height ? all : highestRanked(all, moment.height - 1);
  const rows = branches(shown).map(({ item, lead }) => taskRow(item, lead, moment));
  if (shown.length < all.length) rows.push([dim(`… and ${plural(all.length - shown.length, 'more task')}`)]);

  const used = new Set(all.map(({ role }) => role));
  const unused = roles.filter((role) => !used.has(role)).map(shortName);
  if (moment.frame !== undefined && unused.length > 0 && rows.length < moment.height) {
    rows.push([dim(`  no task yet: ${unused.join(', ')}`)]);
  }
  return table(rows, { clip: true });
}

/** A task in a tree: who, status, time, model, and what it did last. */
function taskRow(task: TaskProgress, lead: string, { now, frame }: Omit<Frame, 'height'>): Text[] {
  const { id, role, status, model = '', startedAt, endedAt = now, activity = '' } = task;
  const spinning = status === 'running' && frame !== undefined;
  const mark = spinning ? cyan(SPINNER.charAt(frame % SPINNER.length)) : statusMark(status);
  const time = startedAt === undefined ? '' : elapsed(endedAt - startedAt);
  return [[dim(lead), mark, ` ${shortName(role)} `, dim(id)], statusWord(status), time, model, dim(activity)];
}

function highestRanked(tasks: TaskProgress[], count: number): TaskProgress[] {
  // Live tasks oldest first, which keeps parents; ended ones newest first.
  const ranked = tasks.toSorted(
    (a, b) => RANK[a.status] - RANK[b.status] || (b.endedAt ?? 0) - (a.endedAt ?? 0),
  );
  const kept = new Set(ranked.slice(0, count));
  return tasks.filter((task) => kept.has(task));
}
