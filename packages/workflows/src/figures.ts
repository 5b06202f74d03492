import { totalTokens, type Usage } from './usage.ts';

// Not `toLocaleString`, whose first call takes longer than a whole list of runs.
const grouped = (figure: string): string => figure.replace(/(?<!\.\d*)\B(?=(\d{3})+\b)/g, ',');

export function tokenFigure(usage: Usage): string {
  return grouped(String(totalTokens(usage) ?? 'unknown'));
}

export function costFigure({ cost, costSource }: Usage): string {
  if (cost === null) return 'unknown';
  const amount = grouped(cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2));
  return `$${amount}${costSource === 'estimated' ? ' (estimated)' : ''}`;
}
