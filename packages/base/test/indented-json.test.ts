import { expect, test } from 'vitest';
import { indentedJson } from '../src/index.ts';

test('a value is indented, unless its depth would multiply its size', () => {
  expect(indentedJson({ a: [1] })).toBe('{\n  "a": [\n    1\n  ]\n}');
  const deep = `${'['.repeat(200)}${Array(1000).fill(0)}${']'.repeat(200)}`;
  expect(indentedJson(JSON.parse(deep))).toBe(deep);
});
