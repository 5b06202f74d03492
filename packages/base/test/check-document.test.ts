import { Type } from '@sinclair/typebox';
import { expect, test } from 'vitest';
import { checkDocument, compile, parseDocument, readDocument } from '../src/index.ts';

const closed = (properties) => Type.Object(properties, { additionalProperties: false });
const Shape = Type.Union([
  closed({ kind: Type.Literal('circle'), radius: Type.Integer({ minimum: 1 }) }),
  closed({ kind: Type.Literal('square'), fill: Type.Union([Type.Literal('solid'), Type.Literal('none')]) }),
]);
const validate = compile(
  Type.Partial(
    closed({
      readOnly: Type.Boolean(),
      shapes: Type.Array(Shape),
      label: Type.Union([Type.String(), closed({ text: Type.String() })]),
      tags: Type.Array(Type.String(), { uniqueItems: true }),
      counts: Type.Record(Type.String(), Type.Integer()),
      names: Type.Record(Type.String(), Type.Integer(), {
        propertyNames: Type.String({ pattern: '^[a-z]+$', patternErrorMessage: 'Use a-z.' }),
      }),
    }),
  ),
);
const read = (value) =>
  readDocument(Buffer.from(JSON.stringify(value, null, 2)), validate, { file: 'a.json' });

test('gives the value of a valid document', () => {
  expect(read({ label: { text: 'a' } })).toMatchObject({ ok: true, value: { label: { text: 'a' } } });
});

test('places an unknown key, and names the nearest known one', () => {
  expect(read({ label: 'a', readonly: true }).diagnostics).toEqual([
    {
      severity: 'error',
      code: 'unknown-key',
      file: 'a.json',
      line: 3,
      pointer: '/readonly',
      message: 'Unknown key "readonly".',
      fix: 'Did you mean readOnly?',
    },
  ]);
});

test.each([
  [[], '', 'The document must be an object, not a list. Write an object.'],
  [{ readOnly: 'true' }, '/readOnly', 'not "true". Write true or false, without quotes.'],
  [{ readOnly: 'n/a' }, '/readOnly', 'not "n/a". Write true or false.'],
  [{ shapes: [{ kind: 'circle', radius: 0 }] }, '/shapes/0/radius', 'Make it at least 1.'],
  [{ shapes: [{ kind: 'circle' }] }, '/shapes/0/radius', 'shapes[0] has no "radius".'],
  [{ shapes: [{ kind: 'circel', radius: 1 }] }, '/shapes/0/kind', 'Did you mean circle?'],
  [{ shapes: [{ kind: 'square', fill: 7 }] }, '/shapes/0/fill', 'Choose from: solid, none.'],
  [{ label: 7 }, '/label', 'must be a string or an object, not 7.'],
  [{ label: { text: 7 } }, '/label/text', 'must be a string, not 7. Put it in double quotes.'],
  [{ tags: ['a', 'b', 'a'] }, '/tags/2', 'lists "a" twice'],
  [{ names: { Bad: 1 } }, '/names/Bad', 'cannot be "Bad". Use a-z.'],
  [{ counts: { 'line\nbreak': 'x' } }, '/counts/line\nbreak', 'must be a whole number'],
])('gives one diagnostic for %j', (value, pointer, words) => {
  const { diagnostics } = read(value);
  expect(diagnostics).toMatchObject([{ pointer }]);
  expect(`${diagnostics[0].message} ${diagnostics[0].fix}`).toContain(words);
});

test('keeps the faults of neighbouring union values apart', () => {
  const { diagnostics } = read({ shapes: [{ kind: 'circle' }, { kind: 'square' }] });
  expect(diagnostics.map(({ pointer }) => pointer)).toEqual(['/shapes/0/radius', '/shapes/1/fill']);
});

test('checks a part of a document, with pointers from its top', () => {
  const { document } = parseDocument(Buffer.from('{ "a/b": {\n"label": 1 } }'), { file: 'a.json' });
  expect(checkDocument(document, validate, '/a~1b').diagnostics).toMatchObject([
    { pointer: '/a~1b/label', line: 2 },
  ]);
});

test('reports only the first 100 faults', () => {
  expect(read({ shapes: Array(50_000).fill(1) }).diagnostics).toHaveLength(100);
});
