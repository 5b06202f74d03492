import { figure, plural } from '@farero/base';
import type { Severity } from './findings.ts';
import type { Plan } from './plan.ts';
import type { PlanPrice } from './price.ts';
import { totalTokens, type Usage } from './usage.ts';

const PRICE_SOURCES = {
  settings: 'from settings',
  table: 'from the price table',
  assumed: 'assumed high, since it has no price',
};

export function tokenFigure(usage: Usage): string {
  return figure(totalTokens(usage) ?? 'unknown');
}

export function costFigure({ cost, costSource, assumedCost, partialCost }: Usage): string {
  if (cost === null) return 'unknown';
  const amount = figure(cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2));
  const label = assumedCost ? ' (high estimate)' : costSource === 'estimated' ? ' (estimated)' : '';
  return `$${amount}${label}${partialCost ? ' + unknown' : ''}`;
}

/** The findings that stand, as in "3 findings, worst high". */
export function standingFigure({ count, worst }: { count: number; worst?: Severity }): string {
  if (worst === undefined) return 'no findings';
  return `${plural(count, 'finding')}, ${count === 1 ? '' : 'worst '}${worst}`;
}

export function priceFigure(price: PlanPrice): string {
  const plain = `$${price.input} in, $${price.output} out`;
  if (!('source' in price)) return plain;
  return `${plain}, $${price.cachedRead} cache read, $${price.cachedWrite} cache write (${PRICE_SOURCES[price.source]})`;
}

/** What a plan says of the agents whose spending cannot be seen while they work. */
export function describeUnmetered({ unmetered }: Pick<Plan, 'unmetered'>): string | undefined {
  return (
    unmetered &&
    `${unmetered.join(', ')} may report spending only when a turn ends, or never, so one turn can pass a limit`
  );
}
