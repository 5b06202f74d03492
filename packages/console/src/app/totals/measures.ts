import { figure } from '@farero/base';
import { costFigure, type RunTotals } from '@farero/sdk';
import type { Tone } from '../parts/badges.tsx';

/** One part of a stacked bar. Its pattern tells it from the others without colour. */
export interface Series {
  name: string;
  tone: Tone;
  pattern: 'solid' | 'stripes' | 'lines' | 'dots';
  /** Null if the group has none of it. `top` is where the axis ends. */
  amountOf: (totals: RunTotals, top: number) => number | null;
}

/** What a chart shows of each group. */
export interface Measure {
  series: Series[];
  /** The height of a group's bar, as far as it is known. */
  sizeOf: (totals: RunTotals) => number;
  describe: (totals: RunTotals) => string;
  /** A short form of `describe`, which leaves room for a name beside it. */
  label: (totals: RunTotals) => string;
  tick: (amount: number) => string;
  isCount: boolean;
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const cents = new Intl.NumberFormat('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 6 });

export const COST: Measure = {
  series: [
    {
      name: 'Reported',
      tone: 'busy',
      pattern: 'solid',
      amountOf: ({ usage }) => (usage.costSource === 'reported' ? usage.cost : null),
    },
    {
      name: 'Includes estimates',
      tone: 'busy',
      pattern: 'stripes',
      amountOf: ({ usage }) => (usage.costSource === 'estimated' ? usage.cost : null),
    },
    {
      // It could be any amount, so it runs to the edge of the chart.
      name: 'Unknown, not to scale',
      tone: 'plain',
      pattern: 'dots',
      amountOf: ({ usage: { cost, partialCost } }, top) =>
        cost === null || partialCost ? top - (cost ?? 0) : null,
    },
  ],
  sizeOf: ({ usage }) => usage.cost ?? 0,
  describe: ({ usage }) => costFigure(usage),
  label: ({ usage }) =>
    (usage.costSource === 'estimated' ? '≈ ' : '') +
    costFigure({ ...usage, costSource: 'reported', assumedCost: 0 }),
  tick: (dollars) => `$${(Number.isInteger(dollars) ? compact : cents).format(dollars)}`,
  isCount: false,
};

const countOf = ({ outcomes }: RunTotals): number =>
  Object.values(outcomes).reduce((sum, count) => sum + count, 0);

export const OUTCOMES: Measure = {
  series: [
    {
      name: 'Completed',
      tone: 'good',
      pattern: 'solid',
      amountOf: ({ outcomes }) => outcomes.completed ?? null,
    },
    { name: 'Failed', tone: 'bad', pattern: 'stripes', amountOf: ({ outcomes }) => outcomes.failed ?? null },
    {
      name: 'Cancelled',
      tone: 'plain',
      pattern: 'lines',
      amountOf: ({ outcomes }) => outcomes.cancelled ?? null,
    },
    {
      name: 'Unfinished',
      tone: 'warn',
      pattern: 'dots',
      amountOf: (totals) => {
        const { completed = 0, failed = 0, cancelled = 0 } = totals.outcomes;
        return countOf(totals) - completed - failed - cancelled || null;
      },
    },
  ],
  sizeOf: countOf,
  describe: ({ outcomes }) =>
    Object.entries(outcomes)
      .map(([outcome, count]) => `${figure(count)} ${outcome}`)
      .join(', '),
  label: (totals) => figure(countOf(totals)),
  tick: (count) => compact.format(count),
  isCount: true,
};
