import { describe, expect, test } from 'vitest';
import { checkBinding } from '../src/index.ts';
import {
  chainsOf,
  choices,
  claude,
  codex,
  contextOf,
  panel,
  problemsOf,
  role,
  rolesOf,
  simulate,
} from './fixtures.ts';

const listOf = (context, request) => {
  const [{ models, modelsFrom }] = rolesOf(context, request);
  return `${models[0].model} from ${modelsFrom}`;
};

describe('precedence', () => {
  test('each level wins until it is taken away', () => {
    const solo = role('packaged');
    const project = {
      models: { 'p/solo': choices('team') },
      bindings: { 'p/solo': 'ours' },
      defaultModels: choices('team-usual'),
    };
    const user = {
      roles: { ours: { models: choices('ours') }, mine: { models: choices('mine') } },
      models: { 'p/solo': choices('own') },
      bindings: { 'p/solo': 'mine' },
      defaultModels: choices('own-usual'),
    };
    const context = contextOf({ solo }, [simulate], { user, project });
    expect(listOf(context, { models: new Map([['p/solo', choices('flagged')]]) })).toBe('flagged from flag');

    for (const [expected, holder, key] of [
      ['team from project', project, 'models'],
      ['ours from project', project, 'bindings'],
      ['own from user', user, 'models'],
      ['mine from user', user, 'bindings'],
      ['packaged from package', solo, 'models'],
      ['team-usual from default', project, 'defaultModels'],
      ['own-usual from default', user, 'defaultModels'],
    ]) {
      expect(listOf(context)).toBe(expected);
      delete holder[key];
    }
  });

  test('the binding and the list come from separate levels', () => {
    const project = { roles: { ours: {} }, bindings: { 'p/solo': 'ours' } };
    const user = { models: { 'p/solo': choices('sonnet') } };
    expect(rolesOf(contextOf({ solo: role('opus') }, [claude], { user, project }))).toMatchObject([
      { boundTo: 'ours', boundAt: 'project', modelsFrom: 'user' },
    ]);
  });

  test('a list without an available model does not give way to a lower level', () => {
    const user = { models: { 'p/solo': choices('gpt-6-astra') } };
    expect(problemsOf(contextOf({ solo: role('opus') }, [claude], { user }))).toMatchObject([
      { code: 'no-model' },
    ]);
  });

  test("a project's local role hides the user's whole", () => {
    const project = { roles: { docs: { instructions: 'Ours.' } }, defaultModels: choices('haiku') };
    const user = { roles: { docs: { instructions: 'Mine.', models: choices('opus') } } };
    expect(rolesOf(contextOf({}, [claude], { user, project }), { selectors: ['docs'] })).toMatchObject([
      { instructions: 'Ours.', models: [{ model: 'haiku' }] },
    ]);
  });

  test('a model set for a local role reaches the role bound to it', () => {
    const user = {
      roles: { mine: { models: choices('haiku') } },
      models: { mine: choices('sonnet') },
      bindings: { 'p/solo': 'mine' },
    };
    expect(listOf(contextOf({ solo: role('opus') }, [claude], { user }))).toBe('sonnet from user');
  });
});

describe('a binding', () => {
  const bound = (selector, local, roles = panel) =>
    contextOf(roles, [claude, codex], { user: { roles: { mine: local }, bindings: { [selector]: 'mine' } } });

  test('adds instructions and narrows access', () => {
    const roles = { a: role('opus'), b: role('opus', { delegation: true, concurrent: true }) };
    const local = { instructions: 'Be strict.', readOnly: true, delegation: false, concurrent: false };
    expect(rolesOf(bound('p/b', local, roles))[1]).toMatchObject({
      ...local,
      instructions: 'Do it.\n\nBe strict.',
    });
  });

  test('leaves alone what the local role does not mention, and adds no concurrency', () => {
    const roles = { a: role('opus'), b: role('opus', { delegation: true }) };
    expect(rolesOf(bound('p/b', { concurrent: true }, roles))[1]).toMatchObject({
      delegation: true,
      concurrent: false,
    });
  });

  test.each([
    ['p/skeptic', {}, 'binding-widens-access'],
    ['p/skeptic', { readOnly: false }, 'binding-widens-access'],
    ['p/skeptic', { readOnly: true, delegation: true }, 'binding-adds-delegation'],
  ])('of %s to %j is refused when saved and when planned', (selector, local, code) => {
    const context = bound(selector, local);
    expect(checkBinding(context, selector, 'mine')).toMatchObject([{ code, roles: [selector, 'mine'] }]);
    expect(problemsOf(context)).toEqual(checkBinding(context, selector, 'mine'));
  });

  test('needs a package role and a local role', () => {
    const context = bound('p/lead', { delegation: true });
    expect(checkBinding(context, 'p/lead', 'mine')).toEqual([]);
    expect(checkBinding(context, 'p/lead', 'mien')).toMatchObject([
      { code: 'invalid-binding', hint: 'Did you mean mine?' },
    ]);
    expect(checkBinding(context, 'mine', 'mine')).toMatchObject([{ code: 'invalid-binding' }]);
    expect(checkBinding(context, 'p/gone', 'mine')).toMatchObject([{ code: 'unknown-role' }]);
  });

  test("keeps the package's provider and requirements", () => {
    const local = { models: choices('gpt-6-astra') };
    const roles = { solo: role('opus', { provider: 'claude', browser: true }) };
    expect(problemsOf(bound('p/solo', local, roles))).toMatchObject([
      { code: 'requirement-unmet' },
      { code: 'no-model' },
    ]);
  });
});

describe('delegation', () => {
  test('is open to the root, and to others that declare it', () => {
    const context = contextOf({ a: role('opus'), b: role('opus'), c: role('opus', { delegation: true }) }, [
      claude,
    ]);
    expect(rolesOf(context).map(({ delegation }) => delegation)).toEqual([true, false, true]);
  });

  test('a root that declines it can only run alone', () => {
    const context = contextOf({ a: role('opus', { delegation: false }), b: role('opus') }, [claude]);
    expect(problemsOf(context)).toMatchObject([{ code: 'root-cannot-delegate', roles: ['p/a'] }]);
    expect(rolesOf(context, { selectors: ['p/a'] })).toMatchObject([{ delegation: false }]);
  });
});

describe('the request', () => {
  const context = contextOf(panel, [claude]);

  test('can make every role read-only', () => {
    expect(rolesOf(context, { readOnly: true }).map(({ readOnly }) => readOnly)).toEqual([true, true, true]);
  });

  test('counts a repeated role once', () => {
    expect(chainsOf(context, { selectors: ['p/lead', 'p/lead'] })).toHaveLength(1);
  });

  test('cannot give a model to a role outside the run', () => {
    const request = { selectors: ['p/lead'], models: new Map([['p/skeptic', choices('opus')]]) };
    expect(problemsOf(context, request)).toMatchObject([{ code: 'unknown-role', roles: ['p/skeptic'] }]);
  });

  test('is refused past the limits', () => {
    const selectors = Array.from({ length: 257 }, (_, index) => `p/r${index}`);
    expect(problemsOf(context, { selectors })).toMatchObject([{ code: 'too-many-roles' }]);
    const models = new Map([['p/lead', choices('opus '.repeat(17))]]);
    expect(problemsOf(context, { models })).toMatchObject([{ code: 'too-many-models' }]);
  });

  test.each(['constructor', '__proto__', 'toString'])('treats %s as any other name', (name) => {
    const user = { roles: {}, bindings: {}, models: {} };
    const request = { selectors: [name] };
    expect(problemsOf(contextOf({}, [simulate], { user }), request)).toMatchObject([
      { code: 'unknown-role' },
    ]);
    user.roles = Object.fromEntries([[name, { models: [{ model: name }] }]]);
    expect(chainsOf(contextOf({}, [simulate], { user }), request)).toEqual([`simulate/${name}`]);
  });
});
