import { expect, test } from 'vitest';
import { withoutSecrets } from '../src/index.ts';

test.each([
  ['https://me:p@ss@example.com/a.git', 'https://example.com/a.git'],
  ['HTTPS://me:pa/s?s@example.com/a.git', 'HTTPS://example.com/a.git'],
  ['https://me@example.org:pa/ss@example.com/a.tgz', 'https://example.com/a.tgz'],
  ['https://me:123/abc@example.com/a.tgz', 'https://example.com/a.tgz'],
  ['https://AbC/dEf+ghi@example.com/a.tgz', 'https://example.com/a.tgz'],
  ['https://example.com/a.tgz?token=abc', 'https://example.com/a.tgz'],
  ['git@example.com:team/a.git', 'git@example.com:team/a.git'],
  ["no 'ftp://a:b@one/?t=1' or http://c@two/. Why? See", "no 'ftp://one/' or http://two/. Why? See"],
])('%s loses its secrets', (address, expected) => {
  expect(withoutSecrets(address)).toBe(expected);
});
