import { readPlan, readRun } from '@farero/store';
import { expect, test } from 'vitest';
import { openHome } from '../audit/support.ts';
import { createTeam, manifest, models, PANEL } from './support/team.ts';

async function teamThatRequires(requireRoles, settings) {
  const team = await createTeam({ repository: false, settings });
  const { extensions, ...rest } = manifest(PANEL);
  const options = { 'dev.farero-workflows': { workflows: { go: { requireRoles } } } };
  team.write('../team/plugin.json', { ...rest, extensions: { ...extensions, ...options } });
  const plan = (name, ...flags) =>
    team.drive(['workflows', 'plan', name, '--from', team.source, '--simulate', ...flags]);
  const required = async (...args) => (await plan(...args).done()).receipt.plan.requirements.roles;
  return { ...team, plan, required };
}

test("a package's required role holds when bound, with the flag, beside a namesake and in a rerun", async () => {
  const team = await teamThatRequires(['skeptic'], {
    roles: { skeptic: { readOnly: true } },
    bindings: { 'team/skeptic': 'skeptic' },
  });
  expect(await team.required('team/go', '--with', 'skeptic', '--require-role', 'reviewer')).toEqual([
    'team/reviewer',
    'team/skeptic',
  ]);

  await team.start(['--simulate']).done();
  team.write('../team/plugin.json', manifest(PANEL));
  await team.drive(['runs', 'rerun', 'last']).done();
  const { database } = openHome(team);
  const plan = readPlan(database, readRun(database, (await team.show()).id));
  expect(plan).toMatchObject({ repeats: expect.any(String), requirements: { roles: ['team/skeptic'] } });
});

test('a template in the settings requires roles by selector or bare name, and only its own', async () => {
  const mine = (requireRoles) => ({
    roles: { helper: {} },
    workflows: { mine: { roles: ['team/lead', 'team/reviewer', 'helper'], objective: 'Go.', requireRoles } },
  });
  const team = await teamThatRequires(['all'], mine(['helper', 'reviewer']));
  expect(await team.required('mine')).toEqual(['team/reviewer', 'helper']);
  expect((await team.ok(['workflows', 'list'])).workflows[0]).toMatchObject({
    name: 'mine',
    requiredRoles: ['team/reviewer', 'helper'],
  });

  team.saveSettings(mine(['helpr']));
  expect((await team.plan('mine').done()).receipt.error).toMatchObject({
    code: 'invalid-settings',
    message: expect.stringContaining('The template mine requires "helpr"'),
  });
});

test('a choice for a misspelt package or local role warns, and one for another package does not', async () => {
  const team = await teamThatRequires([], {
    roles: { helper: { readOnly: true } },
    models: Object.fromEntries(
      ['taem/lead', 'helpr', 'elsewhere/lead', 'tram/conductor'].map((key) => [key, models('m1')]),
    ),
    bindings: { 'Team/reviewer': 'helper' },
    config: { teams: { depth: 1 }, elsewhere: { depth: 1 } },
  });
  const args = ['workflows', 'plan', 'team/go', '--from', team.source, '--simulate', '--with', 'helper'];
  const { stderr } = await team.run(args);
  expect([...stderr.matchAll(/names (\S+), .*Did you mean (\S+)\?/g)].map((found) => found.slice(1))).toEqual(
    [
      ['taem/lead', 'team/lead'],
      ['helpr', 'helper'],
      ['Team/reviewer', 'team/reviewer'],
      ['teams', 'team'],
    ],
  );
});
