import { expect, test } from 'vitest';
import { withoutLogin } from '../src/remote/find-remote.ts';

test.each([
  ['https://me:p@ss@example.com/a.git', 'https://example.com/a.git'],
  ['https://token@example.com/@team/a.git', 'https://example.com/@team/a.git'],
  ['https://example.com/@team/a.git', 'https://example.com/@team/a.git'],
  ['https://example.com/a.git?tenant=a', 'https://example.com/a.git?tenant=a'],
  ['ssh://git:pass@example.com/a.git', 'ssh://git@example.com/a.git'],
  ['ssh://example.com:2222/@team/a.git', 'ssh://example.com:2222/@team/a.git'],
])('%s loses its login and keeps its host', (address, expected) => {
  expect(withoutLogin(address)).toBe(expected);
});
