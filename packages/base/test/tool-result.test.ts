import fc from 'fast-check';
import { expect, test } from 'vitest';
import { itemsWithin, jsonBytes, pageWithin } from '../src/index.ts';

const texts = fc.string({ unit: fc.constantFrom('a', '"', '\n', '\u0001', 'é', '語', '😀'), maxLength: 200 });

test('pages keep to their bytes, split no character, and add up to the text', () => {
  fc.assert(
    fc.property(
      texts,
      fc.integer({ min: 2, max: 50 }),
      fc.integer({ min: 8, max: 80 }),
      (text, size, bytes) => {
        let read = '';
        for (let offset = 0; offset !== undefined;) {
          const page = pageWithin(text, offset, size, bytes);
          expect(jsonBytes(page.text)).toBeLessThanOrEqual(bytes);
          expect([page.text.isWellFormed(), page.nextOffset === offset]).toEqual([true, false]);
          read += page.text;
          offset = page.nextOffset;
        }
        expect(read).toBe(text);
      },
    ),
  );
});

test('a list takes the items that fit, and always the first', () => {
  const items = ['語', 'b', 'c'];
  expect([1, 10, 11, 15].map((bytes) => itemsWithin(items, bytes).length)).toEqual([1, 1, 2, 3]);
});
