import { expect, test } from 'vitest';
import { chainsOf, contextOf, role, rolesOf } from './fixtures.ts';

const claude = { name: 'claude', models: [{ id: 'opus', efforts: ['high'] }, { id: 'claude-sonnet-4-5' }] };
const codex = { name: 'codex', models: [{ id: 'gpt-6' }, { id: 'gpt-5', isDefault: true }] };
const file = (...models) => ({ readOnly: true, agentFile: { path: 'a.md', models, ignored: [] } });

function planned(local, user = {}, providers = [claude, codex]) {
  const context = contextOf({}, providers, { user, project: { roles: { '.claude/a': local } } });
  const request = { selectors: ['.claude/a'] };
  return [chainsOf(context, request)[0], rolesOf(context, request)[0].modelsFrom];
}

test("an agent file's model comes first, then defaultModels, and with neither a provider's own default", () => {
  const defaults = { defaultModels: [{ model: 'gpt-6' }] };
  expect(planned(file({ model: 'opus' }), defaults)).toEqual(['claude/opus codex/gpt-6', 'agent-file']);
  expect(planned(file({ model: 'gone' }), defaults)).toEqual(['codex/gpt-6', 'default']);
  expect(planned(file(), defaults)).toEqual(['codex/gpt-6', 'default']);
  expect(planned(file({ model: 'gone' }), { defaultModels: [{ model: 'lost' }] })).toEqual([
    'claude/opus',
    'provider',
  ]);
  expect(planned(file(), {}, [codex, claude])).toEqual(['codex/gpt-5', 'provider']);
});

test("a model that is no longer on offer gives way to the default of its maker's provider", () => {
  expect(planned(file({ model: 'gpt-4.1' }))).toEqual(['codex/gpt-5', 'provider']);
});

test("another client's spelling finds the model, and an effort that it lacks is dropped", () => {
  expect(planned(file({ model: 'anthropic/claude-sonnet-4.5' }))[0]).toBe('claude/claude-sonnet-4-5');
  expect(planned(file({ model: 'opus', effort: 'high' }))[0]).toBe('claude/opus:high');
  expect(planned(file({ model: 'opus', effort: 'max' }))[0]).toBe('claude/opus');
});

test("a saved list replaces the file's model", () => {
  const saved = { models: { '.claude/a': [{ model: 'gpt-6' }] } };
  expect(planned(file({ model: 'opus' }), saved)).toEqual(['codex/gpt-6', 'user']);
});

test("a bound role falls back on its package's models, and stays independent", () => {
  const roles = { one: role('opus'), two: role('gpt-6', { readOnly: true, independentFrom: ['one'] }) };
  const project = { roles: { '.claude/a': file({ model: 'opus' }) }, bindings: { 'p/two': '.claude/a' } };
  const context = contextOf(roles, [claude, codex], { project });
  expect(chainsOf(context)).toEqual(['claude/opus', 'codex/gpt-6']);
  expect(rolesOf(context)[1]).toMatchObject({ modelsFrom: 'package', agentFile: 'a.md' });
});

test('a role bound to a file with no model still reaches defaultModels', () => {
  const project = { roles: { '.claude/a': file() }, bindings: { 'p/one': '.claude/a' } };
  const user = { defaultModels: [{ model: 'gpt-6' }] };
  expect(chainsOf(contextOf({ one: role('gone') }, [claude, codex], { user, project }))).toEqual([
    'codex/gpt-6',
  ]);
});

test("a package's choices keep their own rules behind a file's, and repeat no model", () => {
  const project = { roles: { '.claude/a': file({ model: 'opus' }) }, bindings: { 'p/one': '.claude/a' } };
  const context = contextOf({ one: role('opus:high gpt-5:high gpt-6') }, [claude, codex], { project });
  expect(chainsOf(context)).toEqual(['claude/opus codex/gpt-6']);
});
