import type { RunTotals } from '@farero/sdk';
import type { Output } from '../api.ts';

export type Totals = Output<'totals'>;

/** A place in a chart. A day with no runs has no totals. */
export interface Group {
  key: string;
  totals?: RunTotals;
}

const DAY_MS = 24 * 3_600_000;
const MAX_DAYS = 366;
const MAX_BARS = 12;

function dayAfter(day: string, days = 1): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/** What the charts show, and a note if that is not all. */
export function chartedGroups({ by, groups, since, today }: Totals): { shown: Group[]; note?: string } {
  const all = groups.map(({ key, ...totals }) => ({ key: key ?? '', totals }));
  if (by !== 'day') {
    if (all.length <= MAX_BARS) return { shown: all };
    const costOf = ({ totals }: (typeof all)[number]): number => totals.usage.cost ?? 0;
    return {
      shown: all.toSorted((a, b) => costOf(b) - costOf(a)).slice(0, MAX_BARS),
      note: `The charts show the ${MAX_BARS} of ${all.length} with the highest known cost. The table has all.`,
    };
  }
  // Days come latest first. A clock that was wrong can have put one in the future.
  const [first, last] = [since ?? all.at(-1)?.key ?? today, [today, all[0]?.key ?? today].sort()[1] ?? today];
  const days = (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;
  const length = Math.min(days, MAX_DAYS);
  const byDay = new Map(all.map((group) => [group.key, group]));
  const keys = Array.from({ length }, (_, index) => dayAfter(last, index + 1 - length));
  return {
    shown: keys.map((key) => byDay.get(key) ?? { key }),
    note: days > length ? `The charts show the last ${MAX_DAYS} days. The table has all.` : undefined,
  };
}

/** The list of a group's runs. Runs cannot be filtered by model. */
export function listAddress({ by, since, here }: Totals, key: string): string | undefined {
  if (by === 'model') return undefined;
  const filters = new URLSearchParams({
    ...(by === 'day' ? { since: key, until: dayAfter(key) } : { workflow: key, ...(since && { since }) }),
    ...(here && { here: 'yes' }),
  });
  return `/runs?${filters.toString()}`;
}
