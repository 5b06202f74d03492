import { expect, test } from 'vitest';
import { chainsOf, contextOf, problemsOf, provider, role } from './fixtures.ts';

const alone = (choice, ...models) => contextOf({ a: role(choice) }, [provider('mine', ...models)]);
const listed = (id, more) => ({ id, unverified: true, ...more });

test('a model is found under its id with a context size, and never the other way round', () => {
  expect(chainsOf(alone('opus', 'claude-opus-5', 'opus[1m]'))).toEqual(['mine/opus[1m]']);
  expect(chainsOf(alone('opus', 'opus[1m]', 'opus'))).toEqual(['mine/opus']);
  expect(problemsOf(alone('opus[1m]', 'opus'))).toMatchObject([{ code: 'no-model' }]);
});

test('a name with a version in it is no alias for a later one', () => {
  expect(problemsOf(alone('kimi-k2', 'kimi-k2.6'))).toMatchObject([{ code: 'no-model' }]);
});

test.each([
  ['opus:hihg', undefined],
  ['opus:high', []],
  ['opus:deep', ['deep']],
  ['opus:default', ['low']],
])('a listed model runs as %s when its efforts are %j', (choice, efforts) => {
  expect(chainsOf(alone(choice, listed('opus', { efforts })))).toEqual([`mine/${choice}`]);
});

test.each([
  [['low', 'high'], 'takes only the efforts low, high'],
  [[], 'takes no effort'],
])('a listed model whose efforts are %j refuses a typo', (efforts, reason) => {
  expect(problemsOf(alone('opus:hihg', listed('opus', { efforts })))[0].message).toContain(reason);
});

test('an agent with no choice of model may be any model that is listed for it', () => {
  const providers = [
    provider('mine', listed('opus', { fixed: true }), listed('fable', { fixed: true })),
    provider('other', 'fable', 'sonnet'),
  ];
  const pair = (second) =>
    contextOf({ a: role('mine/opus'), b: role(second, { independentFrom: ['a'] }) }, providers);
  expect(problemsOf(pair('mine/fable'))[0].message).toContain('the agent of mine offers no choice of model');
  expect(chainsOf(pair('mine/fable other/fable sonnet'))).toEqual(['mine/opus', 'other/sonnet']);
});
