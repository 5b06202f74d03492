import { expect, test } from 'vitest';
import { checkLabels } from '../../src/plan/labels.ts';

const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, '']));

test('labels are accepted up to their limits', () => {
  for (const labels of [many(32), { ['k'.repeat(64)]: '🚀'.repeat(256) }, { 'ci.équipe/a-b': 'x = y' }])
    expect(checkLabels(labels)).toEqual(labels);
  expect(checkLabels({})).toBeUndefined();
});

test.each([
  many(33),
  { ['k'.repeat(65)]: '' },
  { k: 'v'.repeat(257) },
  { 'a b': '' },
  { ['__proto__']: '' },
  { k: 1 },
])('a bad label is refused: %#', (labels) =>
  expect(() => checkLabels(labels)).toThrow(expect.objectContaining({ code: 'bad-label' })),
);
