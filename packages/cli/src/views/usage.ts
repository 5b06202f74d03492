import { costFigure, tokenFigure, type Usage } from '@farero/workflows';

/** Only what is known. */
export function usageWords(usage: Usage): string[] {
  const tokens = tokenFigure(usage);
  return [
    ...(tokens === 'unknown' ? [] : [`${tokens} tokens`]),
    ...(usage.cost === null ? [] : [costFigure(usage)]),
  ];
}
