/**
 * What an attempt, a task or a run used. A figure that no agent gave is null, never zero. An optional field is absent
 * unless it applies, so that the journal of an earlier release adds up to the same JSON as it did then.
 */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  /** US dollars. In an event it is negative when a reported cost replaces a higher estimate. */
  cost: number | null;
  /** `estimated` when any part of the cost was worked out from a price. */
  costSource: 'reported' | 'estimated' | 'unknown';
  /** The parts of `inputTokens` that were read from a cache, and written to one. */
  cachedReadTokens?: number;
  cachedWriteTokens?: number;
  /** The part of `cost` that was worked out from a price. */
  estimatedCost?: number;
  /** The part of `estimatedCost` that is at the high rate for a model with no price. */
  assumedCost?: number;
  /** Work was done whose cost is unknown, and `cost` leaves it out. */
  partialCost?: true;
}

export const NO_USAGE: Usage = { inputTokens: null, outputTokens: null, cost: null, costSource: 'unknown' };

export function addUsage(a: Usage, b: Usage): Usage {
  const hasParts = a.estimatedCost !== undefined || b.estimatedCost !== undefined;
  const estimatedCost = hasParts ? roundCost(estimatedPart(a) + estimatedPart(b)) : 0;
  const isEstimated = hasParts ? estimatedCost > 0 : [a.costSource, b.costSource].includes('estimated');
  const cost = addKnown(a.cost, b.cost);
  const sum: Usage = {
    inputTokens: addKnown(a.inputTokens, b.inputTokens),
    outputTokens: addKnown(a.outputTokens, b.outputTokens),
    cost: cost !== null && hasParts ? roundCost(cost) : cost,
    costSource: cost === null ? 'unknown' : isEstimated ? 'estimated' : 'reported',
  };
  for (const name of ['cachedReadTokens', 'cachedWriteTokens'] as const) {
    const count = (a[name] ?? 0) + (b[name] ?? 0);
    if (count !== 0) sum[name] = count;
  }
  const assumedCost = roundCost((a.assumedCost ?? 0) + (b.assumedCost ?? 0));
  if (estimatedCost !== 0) sum.estimatedCost = estimatedCost;
  if (assumedCost !== 0) sum.assumedCost = assumedCost;
  if (a.partialCost || b.partialCost) sum.partialCost = true;
  return sum;
}

export function totalTokens(usage: Usage): number | null {
  return addKnown(usage.inputTokens, usage.outputTokens);
}

/** Earlier releases did not record the part, so all of such a cost counts as estimated. */
export function estimatedPart({ cost, costSource, estimatedCost }: Usage): number {
  return estimatedCost ?? (costSource === 'estimated' ? (cost ?? 0) : 0);
}

/** To a billionth of a dollar, so that taking estimates back leaves exactly zero. */
export function roundCost(dollars: number): number {
  return Math.round(dollars * 1e9) / 1e9;
}

/**
 * Whether a task's agents did work at an unknown cost. A failed attempt with no figures does not count if another
 * attempt has a cost, since most fail at their first request.
 */
export function hasUnknownCost(attempts: readonly { usage: Usage; outcome: string }[]): boolean {
  const unpriced = attempts.filter(({ usage }) => usage.cost === null);
  return (
    (unpriced.length > 0 && unpriced.length === attempts.length) ||
    unpriced.some(({ usage, outcome }) => usage.inputTokens !== null || outcome === 'interrupted') ||
    attempts.some(({ usage }) => usage.partialCost)
  );
}

function addKnown(a: number | null, b: number | null): number | null {
  return a === null && b === null ? null : (a ?? 0) + (b ?? 0);
}
