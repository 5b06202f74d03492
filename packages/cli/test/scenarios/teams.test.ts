import path from 'node:path';
import { expect, test } from 'vitest';
import { installed, planOf, withSecurityBound } from './support/installed.ts';
import { manifest, models } from './support/team.ts';

test('a teammate with another home folder gets the same roles from a clone', async () => {
  const first = await withSecurityBound();
  await first.say('roles set-model lead m2 m1 --project');
  await first.git('commit', '-am', 'Choose a model');
  const second = await installed({ repository: false });
  await second.git('clone', first.work, '.');

  const { roles } = await planOf(second);
  expect(roles).toEqual((await planOf(first)).roles);
  expect(roles).toMatchObject([
    { models: models('m2', 'm1'), modelsFrom: 'project' },
    { modelsFrom: 'package' },
    {
      boundTo: 'security',
      instructions: 'Doubt it.\n\nThink like a thief.',
      models: models('m4'),
      readOnly: true,
    },
  ]);
});

test("a team's template runs roles of two packages and its own, each with its constraints", async () => {
  const team = await installed();
  const tools = manifest(
    { tester: { instructions: 'Run the tests.', models: models('m4') } },
    { name: 'tools', instructions: 'Use make.' },
  );
  const { digest } = await team.ok([
    'plugins',
    'install',
    path.dirname(team.write('../tools/plugin.json', tools)),
    '--yes',
  ]);
  team.write('farero.json', {
    roles: { scribe: { readOnly: true } },
    defaultModels: models('m3'),
    workflows: {
      release: { roles: ['team/lead', 'team/reviewer', 'tools/tester', 'scribe'], objective: 'Fit to ship?' },
    },
  });
  const run = team.drive(['workflows', 'start', 'release', '--with', 'skeptic']);
  const lead = await run.working('lead');
  expect(lead.prompt).not.toContain('Use make.');
  await lead.delegate('tester');
  await lead.end('Waiting.');
  const tester = await run.working('tester');
  expect(tester.prompt).toMatch(/Run the tests\..*Use make\./s);
  await tester.end('They pass.');
  await lead.report('Ship it.');

  const { plan } = (await run.done()).receipt.run;
  expect(plan.packages).toMatchObject([
    { name: 'team', revision: plan.revision },
    { name: 'tools', revision: digest },
  ]);
  expect(plan.roles.slice(3)).toMatchObject([
    { selector: 'scribe', modelsFrom: 'default', models: models('m3') },
    { selector: 'team/skeptic', readOnly: true, independentFrom: ['team/reviewer'] },
  ]);
  const clash = await team.json([
    'workflows',
    'plan',
    'release',
    '--with',
    'skeptic',
    '--model',
    'skeptic=m2',
  ]);
  expect([clash.exitCode, clash.receipt.error.code]).toEqual([4, 'not-independent']);
});

test('--read-only keeps even a root that may write out of the workspace', async () => {
  const team = await installed();
  const run = team.start(['--read-only']);
  const lead = await run.working('lead');
  await lead.sh('echo x > app.js');
  await lead.end('Tried.');
  expect((await run.done()).receipt.run.plan.roles.map((role) => role.readOnly)).toEqual([true, true, true]);
  expect(team.read('app.js')).toBe('one\ntwo\n');
});

test('a project file as people save it gives the same plan, and keeps its looks through two edits at once', async () => {
  const team = await withSecurityBound();
  const clean = await planOf(team);
  const saved =
    `\uFEFF// Ours.\n${team.read('farero.json').replace(/"security"\n/, '"security", // Not the stock one.\n')}`
      .replaceAll('  ', '\t')
      .replaceAll('\n', '\r\n');
  team.write('farero.json', saved);
  expect(await planOf(team)).toEqual(clean);

  await Promise.all([
    team.say('roles set-model lead m2 --project'),
    team.say('roles set-model reviewer m1 --project'),
  ]);
  expect(await team.chains()).toEqual(['m2 project', 'm1 project', 'm4 project']);
  expect(team.read('farero.json').startsWith(saved.slice(0, saved.indexOf('stock one.')))).toBe(true);

  team.write('farero.json', saved.replace('"bindings"', '"bindngs"'));
  const line = saved.split('\n').findIndex((text) => text.includes('"bindings"')) + 1;
  const { exitCode, receipt } = await team.json(['workflows', 'plan', 'team/go']);
  expect([exitCode, receipt.diagnostics]).toMatchObject([
    4,
    [{ line, fix: expect.stringContaining('bindings') }],
  ]);
});
