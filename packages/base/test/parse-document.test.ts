import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDiagnostic, own, parseDocument } from '../src/index.ts';

const parse = (text, comments = false) => parseDocument(Buffer.from(text), { file: 'a.json', comments });

test('gives what JSON.parse gives, for any JSON', () => {
  fc.assert(
    fc.property(fc.json({ stringUnit: 'binary' }), (text) => {
      expect(parse(text).document.value).toEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('accepts no text that JSON.parse refuses', () => {
  const piece = fc.constantFrom(...'{}[],:" \n\\/*-.e01a', 'true', 'null', '"k"');
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 6 }), (text) => {
      const result = parse(text);
      if (result.ok) expect(result.document.value).toEqual(JSON.parse(text));
      else expect(() => JSON.parse(text)).toThrow();
    }),
    { seed: 2, numRuns: 5000 },
  );
});

test.each(['\n', '\r\n', '\r'])('maps a pointer to its line after a byte-order mark, with %j', (end) => {
  const { document } = parse(['\ufeff{', '"a/b": [', '1,', '{ "~":', '2 }', '] }'].join(end));
  const pointers = ['', '/a~1b', '/a~1b/0', '/a~1b/1/~0', '/a~1b/1/absent'];
  expect(pointers.map((pointer) => document.lineOf(pointer))).toEqual([1, 2, 3, 4, 4]);
});

test('takes comments and trailing commas when asked', () => {
  expect(parse('// note\n{ "a": [1,], /* b */ }', true).document.value).toEqual({ a: [1] });
});

test.each([
  ['', 1, 'empty'],
  ['{\n"a": 1,\n}', 3, 'trailing comma'],
  ['{\n// note\n}', 2, 'no comments'],
  ['{"a": 1\n"b": 2}', 2, 'Expected a comma'],
  ['{“a”: 1}', 1, 'straight double quotes'],
  ['{"a":\u00a01}', 1, 'U+00A0'],
  ['{"a": "C:\\Users"}', 1, 'backslash'],
  ['{"a": NaN}', 1, 'JSON has no NaN'],
  ['```json\n{}\n```', 1, 'code fence'],
  ['{"a": 1', 1, 'end of the file'],
  ['{"a": 1,\n"a": 2}', 2, 'already set on line 1'],
  [`{"${'k'.repeat(257)}": 1}`, 1, 'limit of 256 characters'],
  ['['.repeat(65), 1, 'more than 64 levels'],
])('names the cause in %j', (text, line, cause) => {
  const { diagnostics } = parse(text);
  expect(diagnostics).toMatchObject([{ severity: 'error', file: 'a.json', line }]);
  expect(formatDiagnostic(diagnostics[0])).toContain(cause);
});

test('accepts 64 levels, and refuses a million without overflowing the stack', () => {
  expect(parse('['.repeat(64) + ']'.repeat(64)).ok).toBe(true);
  expect(parse('['.repeat(1e6)).diagnostics[0].code).toBe('too-deep');
});

test.each([
  ['UTF-16 with a mark', Buffer.from('\ufeff{}', 'utf16le')],
  ['UTF-16 without one', Buffer.from('{}', 'utf16le')],
  ['Latin-1', Buffer.from('"café"', 'latin1')],
])('refuses %s by name', (_, bytes) => {
  expect(parse(bytes).diagnostics).toMatchObject([{ code: 'not-utf8', fix: 'Save it as UTF-8.' }]);
});

test('treats __proto__ and constructor as ordinary keys', () => {
  const { value } = parse('{"__proto__": {"admin": true}}').document;
  expect(value.admin).toBeUndefined();
  expect(own(value, '__proto__')).toEqual({ admin: true });
  expect(own(value, 'constructor')).toBeUndefined();
});

test('keeps terminal escapes out of a formatted diagnostic', () => {
  const line = formatDiagnostic({
    severity: 'warning',
    code: 'c',
    file: '\x1b[2J',
    line: 3,
    message: 'M.',
    fix: 'F.',
  });
  expect(line).toBe('\\u001b[2J:3: warning: M. F. [c]');
});
