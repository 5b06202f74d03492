import { expect, test } from 'vitest';
import { isWithin } from '../src/index.ts';

test.each([
  ['/a', '/a', true],
  ['/', '/a', true],
  ['/a/', '/a/.b/..c', true],
  ['/a/./b', '/a//b/c', true],
  ['/a', '/b/../a/c', true],
  ['/a', '/ab', false],
  ['/a', '/a/..', false],
  ['/a', '/a/../b', false],
  ['/a', '/', false],
])('%s holds %s: %s', (folder, file, expected) => expect(isWithin(folder, file)).toBe(expected));
