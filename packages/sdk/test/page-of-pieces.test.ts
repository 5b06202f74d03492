import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageOfPieces } from '../src/chat/page-of-pieces.ts';

test('following nextOffset returns all the pieces whole, and splits no character', () => {
  const pieces = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '🙂') }));
  fc.assert(
    fc.property(pieces, fc.integer({ min: 2, max: 9 }), (given, size) => {
      const pages = [];
      for (let offset = 0; offset !== undefined; offset = pages.at(-1).nextOffset) {
        pages.push(pageOfPieces(given, offset, size));
      }
      expect(pages.map(({ text }) => text).join('')).toBe(given.join(''));
      expect(pages.every(({ text }) => text.isWellFormed() && text.length <= size)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});
