import type { Usage } from '@farero/runner';

// Not `toLocaleString`, whose first call takes longer than the whole query.
const grouped = (figure: string): string => figure.replace(/(?<!\.\d*)\B(?=(\d{3})+\b)/g, ',');

export function tokenFigure({ inputTokens, outputTokens }: Usage): string {
  if (inputTokens === null && outputTokens === null) return 'unknown';
  return grouped(String((inputTokens ?? 0) + (outputTokens ?? 0)));
}

export function costFigure({ cost, costSource }: Usage): string {
  if (cost === null) return 'unknown';
  const amount = grouped(cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2));
  return `$${amount}${costSource === 'estimated' ? ' (estimated)' : ''}`;
}

/** Only what is known. */
export function usageWords(usage: Usage): string[] {
  const tokens = tokenFigure(usage);
  return [
    ...(tokens === 'unknown' ? [] : [`${tokens} tokens`]),
    ...(usage.cost === null ? [] : [costFigure(usage)]),
  ];
}
