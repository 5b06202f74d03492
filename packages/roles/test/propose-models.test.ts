import { expect, test } from 'vitest';
import { formatModelChoice, proposeModels } from '../src/index.ts';
import { choices, claude, codex, contextOf, panel, provider, role } from './fixtures.ts';

function changesFor(roles, providers, settings) {
  const changed = proposeModels(contextOf(roles, providers, settings), 'p').roles.filter(
    ({ changed }) => changed,
  );
  return Object.fromEntries(
    changed.map(({ selector, models }) => [selector, models.map(formatModelChoice).join(' ')]),
  );
}

test('changes nothing that works', () => {
  expect(changesFor({ ...panel, ui: role('opus', { browser: true }) }, [claude])).toEqual({});
  expect(
    changesFor({ a: role('opus sonnet'), b: role('opus', { independentFrom: ['a'] }) }, [claude]),
  ).toEqual({});
});

test("finds independent models when none of the package's is offered", () => {
  expect(changesFor(panel, [provider('mine', 'auto', 'm1', 'm2')])).toEqual({
    'p/lead': 'm1',
    'p/reviewer': 'm1',
    'p/skeptic': 'm2',
  });
});

test("a substitute does not take a later role's own model", () => {
  expect(changesFor({ a: role('m9'), b: role('opus sonnet', { independentFrom: ['a'] }) }, [claude])).toEqual(
    { 'p/a': 'fable' },
  );
});

test('drops an effort rather than a model', () => {
  expect(changesFor({ a: role('haiku:high') }, [claude])).toEqual({ 'p/a': 'haiku' });
});

test("goes back to the package's choice when a saved one is gone", () => {
  const user = { models: { 'p/reviewer': choices('m9') } };
  expect(changesFor(panel, [claude], { user })).toEqual({ 'p/reviewer': 'fable:high' });
});

test('gives a fanout role a model of each maker', () => {
  expect(changesFor({ a: role('m9', { fanout: 'per-vendor' }) }, [claude, codex])).toEqual({
    'p/a': 'opus gpt-6-astra',
  });
});

test('names the provider where it matters', () => {
  const providers = [provider('one', 'm1', 'm2'), provider('two', 'm2')];
  const roles = { a: role('m1'), b: role('m9', { independentFrom: ['a'] }) };
  expect(changesFor(roles, providers, { user: { independence: 'maker' } })).toEqual({ 'p/b': 'two/m2' });
});

test.each([
  ['no-provider', panel, []],
  ['not-independent', panel, [provider('mine', 'm1')]],
  ['no-model', { a: role('opus', { provider: 'codex' }) }, [claude]],
  ['no-model', { a: role('opus') }, [provider('mine')]],
])('reports %s', (code, roles, providers) => {
  const [problem] = proposeModels(contextOf(roles, providers), 'p').problems;
  expect(problem.code).toBe(code);
  expect(problem.hint).not.toContain('roles setup');
});
