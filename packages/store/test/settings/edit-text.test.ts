import { parseDocument } from '@farero/base';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editText } from '../../src/settings/edit-text.ts';

test.each([
  ['a first key', '{}\n', ['a', 'b'], 1, '{\n  "a": {\n    "b": 1\n  }\n}\n'],
  ['after a comment', '{\n  "a": 1 // about a\n}', ['b'], 2, '{\n  "a": 1, // about a\n  "b": 2\n}'],
  [
    'with tabs and CRLF',
    '{\r\n\t"a": 1,\r\n}',
    ['b'],
    [2],
    '{\r\n\t"a": 1,\r\n\t"b": [\r\n\t\t2\r\n\t],\r\n}',
  ],
  ['on one line', '{ "a": 1 }', ['b'], 2, '{ "a": 1, "b": 2 }'],
  ['a value', '{ "a": /* x */ 1, "b": 2 }', ['a'], 3, '{ "a": /* x */ 3, "b": 2 }'],
  [
    'away the last key',
    '{\n  "a": 1, // about a\n  "b": 2\n}',
    ['b'],
    undefined,
    '{\n  "a": 1 // about a\n}',
  ],
  [
    'away the first key',
    '{\n  "a": 1,\n  // about b\n  "b": 2\n}',
    ['a'],
    undefined,
    '{\n  // about b\n  "b": 2\n}',
  ],
  ['away the only key', '{\n  "a": 1,\n}', ['a'], undefined, '{\n}'],
  ['away a key on one line', '{ "a": 1, "b": 2 }', ['a'], undefined, '{ "b": 2 }'],
  ['away an absent key', '{ "a": 1 }', ['a', 'b'], undefined, '{ "a": 1 }'],
])('edits %s', (_name, before, path, value, after) => {
  expect(editText(before, { path, value })).toBe(after);
});

test('any layout keeps its comments and order, and gets exactly the edit', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' /* }, */ ', ' // "x",\n', '\n  // y\r\n');
  const key = fc.constantFrom('a', 'b', '__proto__', 'constructor');
  const layout = fc
    .tuple(
      gap,
      fc.uniqueArray(fc.tuple(key, gap, gap, gap), { selector: ([name]) => name }),
      fc.boolean(),
      gap,
    )
    .map(([first, members, trailingComma, last]) => {
      const body = members.map(([name, before, after]) => `${before}"${name}": 0${after}`).join(',');
      return `${first}{${body}${trailingComma && body ? ',' : ''}${last}}`;
    });
  const entries = (text) =>
    Object.entries(parseDocument(Buffer.from(text), { file: '', comments: true }).document.value);
  const comments = (text) => text.match(/\/\/.*|\/\*.*?\*\//g);

  fc.assert(
    fc.property(layout, key, fc.constantFrom(undefined, 'new', { deep: [1] }), (before, name, value) => {
      const after = editText(before, { path: [name], value });
      const expected = new Map(entries(before));
      if (value === undefined) expected.delete(name);
      else expected.set(name, value);
      expect(entries(after)).toEqual([...expected]);
      expect(comments(after)).toEqual(comments(before));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
