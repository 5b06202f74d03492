import { describe, expect, test } from 'vitest';
import {
  chainsOf,
  choices,
  claude,
  codex,
  contextOf,
  panel,
  problemsOf,
  provider,
  role,
  rolesOf,
} from './fixtures.ts';

const gateway = provider(
  'gate',
  'anthropic/claude-opus-4-5',
  'claude-opus-4-5-20251101',
  'claude-opus-4-1',
  { id: 'house', sameAs: 'opus' },
  { id: 'cottage', sameAs: 'house' },
  { id: 'claude-opus-3', sameAs: 'old' },
  'old',
);
const providers = [claude, codex, gateway];

const pair = (first, second, settings, traits) =>
  contextOf(
    { reviewer: role(first, traits), skeptic: role(second, { independentFrom: ['reviewer'] }) },
    providers,
    settings,
  );

describe.each([
  ['its name', 'opus', 'opus'],
  ['a family alias', 'opus', 'claude-opus-4-1'],
  ['a gateway prefix and a date', 'anthropic/claude-opus-4-5', 'claude-opus-4-5-20251101'],
  ['another effort', 'opus:low', 'opus:high:fast'],
  ['sameAs', 'claude-opus-4-1', 'house'],
  ['sameAs twice over', 'opus', 'cottage'],
  ['sameAs read backwards', 'opus', 'old'],
  ['a routing alias', 'fable', 'default'],
])('two roles that reach one model by %s', (_, first, second) => {
  test('are refused, both named', () => {
    const [problem] = problemsOf(pair(first, second));
    expect(problem.code).toBe('not-independent');
    expect(problem.roles.toSorted()).toEqual(['p/reviewer', 'p/skeptic']);
    expect(problem.hint).toContain('farero roles set-model p/skeptic MODEL');
  });

  test('use another choice', () => {
    expect(chainsOf(pair(first, `${second} haiku`))[1]).toBe('claude/haiku');
  });

  test('lose it as a fallback', () => {
    const [, skeptic] = rolesOf(pair(first, `haiku ${second}`));
    expect(skeptic.models).toHaveLength(1);
    expect(skeptic.skipped).toEqual([
      { model: second, reason: expect.stringContaining('independent of p/reviewer') },
    ]);
  });
});

test('a refusal names the roles and the model, and nobody else', () => {
  const roles = {
    lead: role('sonnet haiku', { independentFrom: ['reviewer'] }),
    reviewer: role('opus'),
    skeptic: role('opus', { independentFrom: ['reviewer'] }),
  };
  expect(problemsOf(contextOf(roles, [claude]))).toEqual([
    {
      code: 'not-independent',
      roles: ['p/reviewer', 'p/skeptic'],
      message: 'reviewer and skeptic must be independent, but would both run on opus.',
      hint: 'Give one another model: farero roles set-model p/skeptic MODEL',
    },
  ]);
});

test('a binding or a flag cannot join two roles on one model', () => {
  const user = {
    roles: { mine: { readOnly: true, models: choices('fable') } },
    bindings: { 'p/skeptic': 'mine' },
  };
  const refusal = [{ code: 'not-independent', roles: ['p/reviewer', 'p/skeptic'] }];
  expect(problemsOf(contextOf(panel, [claude], { user }))).toMatchObject(refusal);
  const models = new Map([['p/reviewer', choices('opus')]]);
  expect(problemsOf(contextOf(panel, [claude]), { models })).toMatchObject(refusal);
});

test('the earlier role keeps its first choice unless the later one needs it', () => {
  expect(chainsOf(pair('opus sonnet haiku', 'opus sonnet haiku'))).toEqual([
    'claude/opus claude/haiku',
    'claude/sonnet',
  ]);
  expect(chainsOf(pair('opus sonnet', 'opus'))).toEqual(['claude/sonnet', 'claude/opus']);
});

test('two versions of a family are independent', () => {
  expect(chainsOf(pair('claude-opus-4-1', 'claude-opus-4-5-20251101'))).toHaveLength(2);
});

test('a role outside the run imposes nothing', () => {
  expect(rolesOf(pair('opus', 'default opus'), { selectors: ['p/skeptic'] })).toMatchObject([
    { models: [{ model: 'default' }, { model: 'opus' }], independentFrom: [] },
  ]);
});

test('sameAs pins a routing alias on its own provider only', () => {
  const pinned = provider('pinned', { id: 'default', sameAs: 'sonnet' });
  const roles = { a: role('opus'), b: role('claude/default pinned/default', { independentFrom: ['a'] }) };
  expect(chainsOf(contextOf(roles, [claude, pinned]))[1]).toBe('pinned/default');
});

test("a fanout role's makers come before a rival's fallbacks", () => {
  const roles = {
    a: role('sonnet gpt-6-astra'),
    b: role('opus gpt-6-astra sonnet', { fanout: 'per-vendor', independentFrom: ['a'] }),
  };
  expect(chainsOf(contextOf(roles, providers))).toEqual(['claude/sonnet', 'claude/opus codex/gpt-6-astra']);
});

describe('independence by maker', () => {
  test.each([
    [{ user: { independence: 'maker' }, project: { independence: 'model' } }],
    [{ user: { independence: 'model' }, project: { independence: 'maker' } }],
  ])('holds if either file asks for it: %j', (settings) => {
    expect(chainsOf(pair('opus', 'sonnet gpt-6-astra', settings))[1]).toBe('codex/gpt-6-astra');
    expect(problemsOf(pair('opus', 'sonnet', settings))[0].message).toContain('a model by anthropic');
  });

  test('follows sameAs to the maker', () => {
    expect(problemsOf(pair('sonnet', 'cottage', { user: { independence: 'maker' } }))).toMatchObject([
      { code: 'not-independent' },
    ]);
  });
});
