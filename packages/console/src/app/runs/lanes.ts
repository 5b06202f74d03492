import type { TaskOutline } from '../../server/outline.ts';

const MAX_ROWS = 6;
/** As a fraction of the timeline's width. A narrower bar could not be seen or clicked. */
const MIN_BAR_WIDTH = 1 / 200;

export interface Bar {
  /** A bar can merge several tasks. It then shows the first that failed, or else the first. */
  task: TaskOutline;
  count: number;
  /** Fractions of the timeline's width, from 0 to 1. */
  from: number;
  to: number;
}

/** Rows of bars by role. Their number is bounded, however many tasks there are. */
export function lanesOf(tasks: TaskOutline[], start: number, end: number): Map<string, Bar[][]> {
  const place = (time?: string): number =>
    ((time === undefined ? end : Date.parse(time)) - start) / Math.max(1, end - start);
  const bars = tasks
    .filter(({ startedAt }) => startedAt !== undefined)
    .map((task): Bar => ({ task, count: 1, from: place(task.startedAt), to: place(task.endedAt) }))
    .sort((a, b) => a.from - b.from);

  const lanes = new Map(tasks.map(({ role }): [string, Bar[][]] => [role, [[]]]));
  for (const bar of bars) add(lanes.get(bar.task.role) ?? [], bar);
  return lanes;
}

function add(rows: Bar[][], bar: Bar): void {
  const free = rows.find((row) => (row.at(-1)?.to ?? 0) <= bar.from);
  if (free === undefined && rows.length < MAX_ROWS) {
    rows.push([bar]);
    return;
  }
  const last = (free ?? rows.at(-1))?.at(-1);
  if (free && (last === undefined || bar.to - last.from >= MIN_BAR_WIDTH)) free.push(bar);
  else if (last) {
    last.to = Math.max(last.to, bar.to);
    last.count += 1;
    if (bar.task.status === 'failed' && last.task.status !== 'failed') last.task = bar.task;
  }
}
