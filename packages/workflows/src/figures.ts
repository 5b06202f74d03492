import { figure } from '@farero/base';
import { totalTokens, type Usage } from './usage.ts';

export function tokenFigure(usage: Usage): string {
  return figure(totalTokens(usage) ?? 'unknown');
}

export function costFigure({ cost, costSource }: Usage): string {
  if (cost === null) return 'unknown';
  const amount = figure(cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2));
  return `$${amount}${costSource === 'estimated' ? ' (estimated)' : ''}`;
}
