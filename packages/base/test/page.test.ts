import fc from 'fast-check';
import { expect, test } from 'vitest';
import { headOf, quote, tailOf } from '../src/index.ts';

const texts = fc.string({ unit: fc.constantFrom('a', 'é', '🗼'), maxLength: 8 });

test('a cut keeps as many whole characters as fit, and is marked', () => {
  const longest = (parts, size) => parts.findLast((part) => part.length <= size);
  const property = fc.property(texts, fc.nat(18), (text, size) => {
    const characters = [...text];
    const counts = [...Array(characters.length + 1).keys()];
    const heads = counts.map((count) => characters.slice(0, count).join(''));
    const tails = counts.map((count) => characters.slice(characters.length - count).join(''));
    const mark = text.length > size ? '…' : '';
    expect(headOf(text, size)).toBe(longest(heads, size) + mark);
    expect(tailOf(text, size)).toBe(mark + longest(tails, size));
  });
  fc.assert(property, { seed: 1 });
});

test.each(['', 'a'])('a long value is quoted in whole characters, after %j', (start) => {
  expect(quote(start + '🗼'.repeat(500))).toMatch(/^"a?(🗼)+…"$/u);
});
