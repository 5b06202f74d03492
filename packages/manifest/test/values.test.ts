import { expect, test } from 'vitest';
import { checkValues, parseFieldText } from '../src/index.ts';

const fields = {
  title: { type: 'string', maxLength: 2, required: true },
  mode: { type: 'string', maxLength: 9, enum: ['fast', 'slow'] },
  depth: { type: 'integer', minimum: -1, maximum: 5, default: 3 },
  constructor: { type: 'boolean' },
};

test('fills in defaults, and leaves out optional values that have none', () => {
  expect(checkValues(fields, { title: '🙂🙂' })).toEqual({
    values: { title: '🙂🙂', depth: 3 },
    problems: [],
  });
});

test('takes an empty string, zero and false as values', () => {
  const given = { title: '', depth: 0, constructor: false };
  expect(checkValues(fields, given)).toEqual({ values: given, problems: [] });
});

test.each([
  [{ title: undefined }, 'missing-value', 'Give a string of 0 to 2 characters.'],
  [{ title: 'abc' }, 'invalid-value', 'Give a string of 0 to 2 characters.'],
  [{ mode: 'Fast' }, 'invalid-value', 'Give one of "fast", "slow".'],
  ...['3', 6, -2, 1.5, null].map((depth) => [
    { depth },
    'invalid-value',
    'Give a whole number from -1 to 5.',
  ]),
  [{ constructor: 'true' }, 'invalid-value', 'Give true or false.'],
  [{ dept: 1 }, 'unknown-field', 'Did you mean depth?'],
  [{ ['__proto__']: 1 }, 'unknown-field', 'Choose from: title, mode, depth, constructor.'],
])('refuses %j', (change, code, fix) => {
  expect(checkValues(fields, { title: 'a', ...change }).problems).toMatchObject([{ code, fix }]);
});

test.each([
  ['depth', '-1', -1],
  ...['', '1e2', '0x1', '1.0', '9007199254740993'].map((text) => ['depth', text, text]),
  ['constructor', 'false', false],
  ['constructor', 'yes', 'yes'],
  ['title', '12', '12'],
])('reads %s=%s as %j', (name, text, value) => {
  expect(parseFieldText(fields[name], text)).toBe(value);
});
