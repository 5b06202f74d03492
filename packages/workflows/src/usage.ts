/** What an attempt, a task or a run used. A figure that no agent gave is null, never zero. */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  /** US dollars. */
  cost: number | null;
  /** `estimated` when any part of the cost was worked out from `prices`. */
  costSource: 'reported' | 'estimated' | 'unknown';
}

export const NO_USAGE: Usage = { inputTokens: null, outputTokens: null, cost: null, costSource: 'unknown' };

export function addUsage(a: Usage, b: Usage): Usage {
  const cost = addKnown(a.cost, b.cost);
  const estimated = a.costSource === 'estimated' || b.costSource === 'estimated';
  return {
    inputTokens: addKnown(a.inputTokens, b.inputTokens),
    outputTokens: addKnown(a.outputTokens, b.outputTokens),
    cost,
    costSource: cost === null ? 'unknown' : estimated ? 'estimated' : 'reported',
  };
}

export function totalTokens(usage: Usage): number | null {
  return addKnown(usage.inputTokens, usage.outputTokens);
}

function addKnown(a: number | null, b: number | null): number | null {
  return a === null && b === null ? null : (a ?? 0) + (b ?? 0);
}
