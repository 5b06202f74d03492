import { tmpdir } from 'node:os';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { headOf, Masker, tailOf } from '../src/index.ts';

const RUNS = { seed: 1, numRuns: 300 };
const keys = fc
  .string({ unit: fc.constantFrom('k', 'Z', '9', '"', '\\', '/', '\n', 'é', '🙂', ' '), maxLength: 40 })
  .map((middle) => `sk-${middle}-end`);

function masking(...secrets) {
  const masker = new Masker();
  for (const secret of secrets) masker.add('KEY', secret);
  return masker;
}

function maskVariable(name, value, text = value, passed = [name]) {
  const masker = new Masker();
  masker.addVariables({ [name]: value }, passed);
  return masker.mask(text);
}

test('a secret is masked however it is escaped', () => {
  const property = fc.property(keys, (key) => {
    const json = JSON.stringify(key);
    const encoded = [encodeURIComponent(key), Buffer.from(key).toString('base64')];
    for (const text of [key, json, JSON.stringify(json), inspect(key), ...encoded])
      expect(masking(key).mask(`<${text}>`)).toMatch(/^<["'`\\]*\[KEY\]["'`\\=]*>$/);
  });
  fc.assert(property, RUNS);
});

test('wherever a cut divides a secret, no more than two characters of it are left', () => {
  const property = fc.property(keys, fc.nat(), (key, cut) => {
    const [masker, size] = [masking(key), 3 + (cut % (key.length - 3))];
    expect(masker.mask(`${key} then ${key.slice(0, size)}`, { isCut: true })).toBe('[KEY] then [KEY]');
    expect(masker.mask(`It said ${headOf(key, size)} and left`)).toBe('It said [KEY]… and left');
    expect(masker.mask(`It said ${tailOf(key, size)} and left`)).toBe('It said …[KEY] and left');
  });
  fc.assert(property, RUNS);
});

test("a long piece that another program cut is masked, and a vendor's prefix is not", () => {
  const key = 'sk-ant-api03-0123456789abcdefghijklmnopqrstuvwxyz';
  const text = `${key.slice(0, 25)}... ...${key.slice(-25)}; keys begin with sk-ant-api03-`;
  expect(masking(key).mask(text)).toBe('[KEY]... ...[KEY]; keys begin with sk-ant-api03-');
});

test('secrets that overlap leave no remnant, and other text is left alone', () => {
  expect(masking('abcde', 'defgh').mask('<abcdefgh>')).toBe('<[KEY]>');
  expect(masking('abcde', '', ' ').mask('ends_in_abc')).toBe('ends_in_abc');
});

test('a text that nearly matches a long secret everywhere is masked whole', () => {
  const masker = masking(`${'a'.repeat(50_000)}b${'a'.repeat(50_000)}`);
  expect(masker.mask('a'.repeat(200_000)).replaceAll('[KEY]', '')).toBe('');
});

test('a JSON value keeps its shape', () => {
  const value = { n: 12345678, list: ['is 12345678', null], 12345678: true };
  expect(masking('12345678').maskJson(value)).toEqual({
    n: 12345678,
    list: ['is [KEY]', null],
    '[KEY]': true,
  });
});

test.each([
  ['MY_API_KEY', 'sunshine'],
  ['GH_PAT', 'short-pat'],
  ['DB_PWD', 'hunter22'],
  ['ANYTHING', 'dummy-0123456789'],
  ['ANYTHING', 'correct-horse-battery-staple'],
  ['ANYTHING', '/K7MDENG/bPxRfiCY'],
  ['SLACK_WEBHOOK', 'https://hooks.example/T1/B2/c3'],
  ['GH_TOKENS', 'ghp_a1B2c3D4e5'],
])('the passed %s=%s is a secret', (name, value) => {
  expect(maskVariable(name, value)).toBe(`[${name}]`);
});

test.each([
  ['ANYTHING', 'us-east-1'],
  ['ANYTHING', 'production'],
  ['ANYTHING', 'https://models.example/v1?api-version=2025-01-01'],
  ['ANYTHING', 'ssh://git@git.example/team/app'],
  ['GOOGLE_CLOUD_PROJECT', 'my-company-production-123456'],
  ['ANTHROPIC_MODEL', 'claude-sonnet-4-5-20250929'],
  ['GOOGLE_APPLICATION_CREDENTIALS', import.meta.filename],
  ['ANYTHING', `${tmpdir()}:/no/such/folder`],
  ['MY_API_KEY', 'none'],
])('the passed %s=%s is no secret', (name, value) => {
  expect(maskVariable(name, value)).toBe(value);
});

test('of an address in any variable, only the login and a key in the query are masked', () => {
  const mask = (value, text) => maskVariable('URL', value, text, []);
  const basic = Buffer.from('me:p@ss-word').toString('base64');
  expect(mask('http://me:p%40ss-word@proxy:9')).toBe('http://[URL]@proxy:9');
  expect(mask('me:p%40ss-word@proxy:9', `me, p@ss-word, ${basic}`)).toBe('me, [URL], [URL]');
  expect(mask('https://ghp_a1B2c3D4e5@git.example/app')).toBe('https://[URL]@git.example/app');
  expect(mask('https://a.example/?v=2&key=a1B2c3D4e5')).toBe('https://a.example/?v=2&key=[URL]');
  expect(mask('postgres://app:postgres@db/app')).toBe('postgres://[URL]@db/app');
});
