import { expect, test } from 'vitest';
import { createTeam, models } from './support/team.ts';

const apartFrom = (...independentFrom) => ({ readOnly: true, requires: { independentFrom } });

async function teamWith(roles, more = {}) {
  const team = await createTeam({ settings: { roles, ...more } });
  await team.ok(['plugins', 'install', team.source, '--yes']);
  const plan = async (...flags) => (await team.json(['workflows', 'plan', 'team/go', ...flags])).receipt;
  const chains = async (...flags) =>
    Object.fromEntries(
      (await plan(...flags)).plan.roles.map((role) => [role.selector, role.models.map(({ model }) => model)]),
    );
  return { ...team, plan, chains };
}

test('a local role shares no model with the roles that it names', async () => {
  const { chains, plan, ok } = await teamWith({
    auditor: { ...apartFrom('team/reviewer', 'elsewhere/lead'), models: models('m2', 'm1') },
  });
  expect(await chains('--with', 'auditor')).toMatchObject({ 'team/reviewer': ['m2'], auditor: ['m1'] });
  expect((await plan('--with', 'auditor', '--model', 'auditor=m2')).error.code).toBe('not-independent');
  expect((await ok(['roles', 'show', 'team/reviewer'])).role.independentFrom).toContain('auditor');
});

test('a binding passes independence on, whichever side declares it', async () => {
  const declares = await teamWith(
    { ours: apartFrom('team/lead') },
    { bindings: { 'team/reviewer': 'ours' } },
  );
  expect((await declares.plan('--model', 'reviewer=m1')).error.code).toBe('not-independent');
  expect((await declares.plan('--model', 'reviewer=m3')).error.code).toBe('not-independent');

  const isNamed = await teamWith(
    { ours: {}, auditor: { ...apartFrom('ours'), models: models('m1', 'm2') } },
    { bindings: { 'team/lead': 'ours' } },
  );
  expect((await isNamed.chains('--with', 'auditor')).auditor).toEqual(['m2']);
});

test('it holds in a rerun and a follow-up on other models, and is verified', async () => {
  const team = await teamWith({ auditor: { ...apartFrom('team/lead'), models: models('m2') } });
  const { run } = await team.ok(['workflows', 'start', 'team/go', '--with', 'auditor', '--simulate']);
  const { checks } = await team.ok(['runs', 'verify', run.id]);
  expect(checks.find(({ name }) => name === 'independence')).toMatchObject({ status: 'ok' });

  team.saveSettings({});
  for (const command of [
    ['rerun', run.id],
    ['continue', run.id, 'More.'],
  ]) {
    const { receipt } = await team.json(['runs', ...command, '--model', 'auditor=m1']);
    expect(receipt.error).toMatchObject({
      code: 'not-independent',
      message: expect.stringContaining('auditor'),
    });
  }
  expect((await team.ok(['runs', 'rerun', run.id, '--model', 'auditor=m3'])).run.status).toBe('completed');
});

test.each([
  ['reviewer', 'missing-role', 'Name it in full: team/reviewer'],
  ['team/reveiwer', 'missing-role', 'Did you mean team/reviewer?'],
  ['auditor', 'invalid-settings', 'independent of itself'],
])('naming %s is refused', async (rival, code, words) => {
  const team = await teamWith({});
  team.saveSettings({ roles: { auditor: { ...apartFrom(rival), models: models('m2') } } });
  const { error } = await team.plan('--with', 'auditor');
  expect([error.code, `${error.message} ${error.hint}`]).toEqual([code, expect.stringContaining(words)]);
});

test('a misspelt package warns', async () => {
  const { run } = await teamWith({ auditor: { ...apartFrom('taem/reviewer'), models: models('m2') } });
  const { stderr } = await run(['workflows', 'plan', 'team/go', '--with', 'auditor']);
  expect(stderr).toContain('Did you mean team/reviewer?');
});

test('roles create saves full names, and a role that another names cannot be removed', async () => {
  const { ok, json } = await teamWith({ helper: {} });
  const create = ['roles', 'create', 'auditor', '--independent-from'];
  expect((await json([...create, 'nobody'])).receipt.error.code).toBe('unknown-role');
  const { roles } = await ok([...create, 'reviewer', '--independent-from', 'helper']);
  expect(roles[0].independentFrom).toEqual(['team/reviewer', 'helper']);
  expect((await json(['roles', 'remove', 'helper'])).receipt.error.code).toBe('missing-role');
});
