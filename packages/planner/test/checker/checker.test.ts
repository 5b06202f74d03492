import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkResult } from '../../src/checker/check-result.ts';
import { compilePattern } from '../../src/checker/compile-pattern.ts';
import { findEndlessReference } from '../../src/checker/endless-reference.ts';

test('a pattern matches what it does in JavaScript', () => {
  const atoms = String.raw`a é 😀 . \s \S \w \W \d \p{L} \P{Script=Greek} [^] [] [^a\s] [[:a] [\]\-] [\b] \u00a0 \u{1f600} \ud83d\ude00 \x61 \cJ \0 \. \/ \( (a|\s) (?:a|) (?<n>.)`;
  const counts = fc.constantFrom('', '', '*', '+?', '?', '{2}', '{01,02}', '{0,1001}');
  const term = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.tuple(fc.constantFrom(...atoms.split(' ')), counts).map((parts) => parts.join('')),
    },
    fc.constantFrom('^', '$', '\\b', '|', '(?=a)', '(?<!a)', '(a)\\1'),
  );
  const patterns = fc.array(term, { maxLength: 4 }).map((terms) => terms.join(''));
  const unit = fc.constantFrom(...'aaé😀λ1.[]: \n\r\v\u00a0\u2028\0', '\ud83d');
  fc.assert(
    fc.property(
      patterns,
      fc.array(fc.string({ unit, maxLength: 5 }), { minLength: 20 }),
      (pattern, texts) => {
        fc.pre(pattern.split('<n>').length < 3);
        const [ours, native] = [compilePattern(pattern), new RegExp(pattern, 'u')];
        expect(texts.filter((text) => ours.test(text))).toEqual(texts.filter((text) => native.test(text)));
      },
    ),
    { numRuns: 500, seed: 1 },
  );
});

test.each([String.raw`^(\w+\s?)*$`, String.raw`^(?<word>\p{L}{1,40} ?)+$`, '^([^.]*)*$'])(
  '%s refuses a sentence, and takes its words',
  (pattern) => {
    const words = 'The login handler does not check the session token before it is used'.repeat(3);
    const schema = { type: 'string', pattern };
    expect(checkResult(schema, `${words}.`).fault).toContain('must match pattern');
    expect(checkResult(schema, words)).toEqual({ value: {} });
  },
);

test('uniqueItems finds a repeat whatever the order of keys, and tells like values apart', () => {
  const schema = { type: 'array', uniqueItems: true };
  const items = Array.from({ length: 20_000 }, (_, id) => ({ id, at: { a: 1, b: [id] } }));
  expect(checkResult(schema, [...items, 1, '1', [1], { 0: 1 }, null, 'null'])).toEqual({ value: {} });
  expect(checkResult(schema, [...items, { at: { b: [7], a: 1 }, id: 7 }]).fault).toContain('## 7 and 20000');
  expect(checkResult({ ...schema, uniqueItems: false }, [1, 1])).toEqual({ value: {} });
});

const to = (name) => ({ $ref: `#/$defs/${name}` });

test.each([
  { $ref: '#' },
  { anyOf: [{ type: 'string' }, { $ref: '#' }] },
  { properties: { default: to('a') }, $defs: { a: { allOf: [to('b%20c')] }, 'b c': { not: to('a') } } },
  { items: { $anchor: 'self', if: true, then: { $ref: '#self' } } },
  { $id: 'https://example.com/a', $ref: 'b', $defs: { b: { $id: 'b', oneOf: [{ $ref: 'a' }] } } },
  { dependentSchemas: { a: { $dynamicRef: '#top' } }, $dynamicAnchor: 'top' },
])('%j is endless', (schema) => {
  expect(findEndlessReference(schema)).toBeTypeOf('string');
});

test.each([
  { properties: { children: { items: { $ref: '#' } }, not: { $ref: '#' } } },
  { ...to('node'), $defs: { node: { anyOf: [{ type: 'null' }, { additionalProperties: to('node') }] } } },
  { allOf: [to('a'), to('a')], $defs: { a: {}, unused: { not: to('unused') } } },
  { const: { $ref: '#' } },
  true,
])('%j is not endless', (schema) => {
  expect(findEndlessReference(schema)).toBeUndefined();
});
