import { expect, test } from 'vitest';
import { VersionCache } from '../src/server/version-cache.ts';

test('a value is read again only for a new version, or once others have pushed it out', async () => {
  const cache = new VersionCache(2);
  const reads = [];
  for (const asked of 'a1 b1 a1 b1 a2 c1 a2 b1'.split(' '))
    expect(await cache.get(asked[0], asked[1], async () => (reads.push(asked), asked))).toBe(asked);
  expect(reads).toEqual(['a1', 'b1', 'a2', 'c1', 'b1']);
});
