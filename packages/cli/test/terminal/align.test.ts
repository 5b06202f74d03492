import fc from 'fast-check';
import { expect, test } from 'vitest';
import { alignPlainly } from '../../src/output/align.ts';
import { layOut } from '../../src/output/lay-out.ts';

test('a table that is aligned without the libraries looks the same as with them', () => {
  const latin = Array.from({ length: 0x260 - 0x20 }, (_, index) => String.fromCharCode(0x20 + index));
  const odd = [...'…→─│└├○●◌✓✗日😀\u0301\u200b', '\x1b[1mbold\x1b[22m'];
  const cell = fc.string({
    unit: fc.oneof(fc.constantFrom(...latin), fc.constantFrom(...odd)),
    maxLength: 3,
  });
  const rows = fc.array(fc.array(cell, { maxLength: 3 }), { minLength: 1, maxLength: 3 });
  let aligned = 0;
  fc.assert(
    fc.property(rows, fc.constantFrom(12, 80, Infinity), (table, columns) => {
      const plain = alignPlainly(table, columns);
      if (plain === undefined) return;
      aligned += 1;
      expect(plain).toEqual(layOut(table, columns));
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(aligned).toBeGreaterThan(500);
});
