import { expect, test } from 'vitest';
import { installed, planOf } from './support/installed.ts';
import { manifest, models, PANEL } from './support/team.ts';

test.each([
  [
    'makes a bound role read-only',
    { lead: { ...PANEL.lead, readOnly: true } },
    'binding-widens-access',
    'lead',
  ],
  ['removes a role', { skeptic: undefined }, 'missing-role', 'skeptic'],
  [
    "gives a rival the user's model",
    { reviewer: { ...PANEL.reviewer, models: models('m4') } },
    'not-independent',
    'skeptic',
  ],
])('an update that %s waits until the conflict is settled', async (_, change, code, role) => {
  const team = await installed();
  await team.say('roles create boss');
  await team.say('roles bind lead boss');
  await team.say('roles set-model skeptic m4');
  team.write('../team/plugin.json', manifest(PANEL, { version: '1.1.0' }));
  await team.say('plugins update team --yes');
  expect((await planOf(team)).roles).toMatchObject([{ boundTo: 'boss' }, {}, { models: models('m4') }]);

  team.write(
    '../team/plugin.json',
    manifest(JSON.parse(JSON.stringify({ ...PANEL, ...change })), { version: '2.0.0' }),
  );
  const { exitCode, receipt } = await team.json(['plugins', 'update', 'team', '--yes']);
  expect([exitCode, receipt.error.code, receipt.problems]).toMatchObject([4, 'update-conflict', [{ code }]]);
  expect((await team.say('plugins list')).plugins[0].version).toBe('1.1.0');
  await team.say(`roles reset ${role}`);
  expect((await team.say('plugins update team --yes')).version).toBe('2.0.0');
});
