import { NO_USAGE } from '@farero/workflows';
import { expect, test } from 'vitest';
import { eventLine } from '../../src/views/events.ts';

test.each([
  [{ inputTokens: 10, outputTokens: 2, cost: 1 }, 'tokens in 10, out 2'],
  [{ cost: 1.5, costSource: 'reported' }, 'cost +$1.50'],
  [{ cost: -2, costSource: 'reported', estimatedCost: -5, assumedCost: -5 }, 'cost -$2.00'],
  [{ partialCost: true }, 'cost unknown'],
])('an event with the usage %j says "%s"', (usage, words) => {
  const event = { seq: 1, at: 0, type: 'usage.recorded', task: 't1', usage: { ...NO_USAGE, ...usage } };
  expect(eventLine(event).text.at(-1)).toBe(`t1   usage.recorded      ${words}`);
});
