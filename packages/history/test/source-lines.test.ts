import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SourceLines } from '../src/findings/source-lines.ts';

const print = (text, line, file = 'a.js') => new SourceLines(file, text).fingerprint(line);

test.each([
  ['', 1],
  ['a', 1],
  ['a\n', 1],
  ['a\r\nb\r\n', 2],
  ['a\n\n', 2],
])('%j has %i lines', (text, count) => expect(new SourceLines('a.js', text).count).toBe(count));

test('a fingerprint survives moved lines, new indentation and other line endings, and no change of its line', () => {
  const before = print('a();\nb(1);\nc();\n', 2);
  expect(print('new();\n\nif (x) {\n  other();\n\tb(1);  \n}\n', 5)).toBe(before);
  expect(print('a();\r\nb(1);\r\nc();\r\n', 2)).toBe(before);
  expect(print('a();\nb(2);\nc();\n', 2)).not.toBe(before);
  expect(print('a();\nb(1);\nc();\n', 2, 'b.js')).not.toBe(before);
});

test('a common line is found again by one of its neighbours, and not in another function', () => {
  const [one, two] = ['one', 'two'].map((name) => `function ${name}() {\nreturn null;\n}\n`);
  const finding = { line: 2, passage: new SourceLines('a.js', one + two).passage(2) };
  const find = (text) => new SourceLines('a.js', text).locate(finding);
  expect(find(two.replace('two', 'added') + one + two)).toBe(5);
  expect(find(one.replace('{', '{\nlog();\n') + two)).toBe(4);
  expect(find(one.replace('null', '1') + two)).toBeUndefined();
});

test('no two lines with text share a fingerprint', () => {
  const property = fc.property(
    fc.array(fc.constantFrom('a', 'b', '}'), { minLength: 1, maxLength: 40 }),
    (lines) => {
      const source = new SourceLines('a.js', lines.join('\n'));
      return new Set(lines.map((_, index) => source.fingerprint(index + 1))).size === lines.length;
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
