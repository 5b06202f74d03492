import { expect, test } from 'vitest';
import { withoutSecrets } from '../src/index.ts';

test.each([
  ['https://me:p@ss@example.com/a.git', 'https://example.com/a.git'],
  ['HTTPS://me:pass@example.com/a.git', 'HTTPS://example.com/a.git'],
  ['https://me:pa/s?s@example.com/@team/a.git', 'https://example.com/@team/a.git'],
  ['https://token@example.com/@team/a.git', 'https://example.com/@team/a.git'],
  ['https://example.com/@team/a.git', 'https://example.com/@team/a.git'],
  ['https://[::1]:8443/@team/a.git', 'https://[::1]:8443/@team/a.git'],
  ['https://example.com?to=me@example.org&token=abc', 'https://example.com'],
  ['ssh://git@example.com/a.git', 'ssh://git@example.com/a.git'],
  ['ssh://git:pass@example.com/a.git', 'ssh://git@example.com/a.git'],
  ['ssh://example.com:2222/@team/a.git', 'ssh://example.com:2222/@team/a.git'],
  ['git@example.com:team/a.git', 'git@example.com:team/a.git'],
  ["no 'ftp://a:b@one/?t=1' or http://c@two/. Why? See", "no 'ftp://one/' or http://two/. Why? See"],
])('%s loses its secrets and keeps its place', (address, expected) => {
  expect(withoutSecrets(address)).toBe(expected);
});
