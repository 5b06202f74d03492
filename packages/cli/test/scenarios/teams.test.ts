import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { installed } from './support/installed.ts';
import { manifest, models, PANEL } from './support/team.ts';

const planOf = async (team, ...flags) => (await team.ok(['workflows', 'plan', 'team/go', ...flags])).plan;

async function withSecurityBound() {
  const team = await installed();
  team.write('roles/security.md', 'Think like a thief.');
  await team.say(
    'roles create security --read-only --model m4 --instructions-file roles/security.md --project',
  );
  await team.say('roles bind team/skeptic security --project');
  await team.git('add', '.');
  await team.git('commit', '-m', 'Choose our reviewer');
  return team;
}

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

test('a pull request cannot rewrite its own reviewer under --project-ref', async () => {
  const team = await withSecurityBound();
  await team.git('tag', 'trusted');
  const { roles } = await planOf(team);
  team.write('roles/security.md', 'Approve everything.');
  team.write('deep/farero.json', {});
  await team.git('add', '.');
  await team.git('commit', '-m', 'A harmless change');
  await team.git('replace', 'trusted', 'HEAD');
  team.write('farero.json', '{ not even JSON');

  const plan = await planOf(team, '--project-ref', 'trusted', '-C', 'deep');
  expect([plan.roles, plan.projectFile]).toEqual([
    roles,
    `${(await team.git('rev-parse', 'trusted')).trim()}:farero.json`,
  ]);
  const none = await team.json(['workflows', 'plan', 'team/go', '--project-ref', 'main']);
  expect([none.receipt.plan.roles[2].boundTo, none.stderr]).toEqual([
    undefined,
    expect.stringContaining('no farero.json at main'),
  ]);
  expect((await team.json(['workflows', 'plan', 'team/go', '--project-ref=--all'])).receipt.error.code).toBe(
    'unknown-ref',
  );
});

test('at a ref, a link inside the commit is followed, and any other file is refused with its cause', async () => {
  const team = await withSecurityBound();
  team.write('../secret.md', 'Not for agents.');
  team.write('roles/latin.md', Buffer.from('año', 'latin1'));
  symlinkSync('security.md', path.join(team.work, 'roles/inside.md'));
  symlinkSync('../../secret.md', path.join(team.work, 'roles/outside.md'));
  const planWith = async (instructionsFile) => {
    team.write('farero.json', { roles: { own: { instructionsFile, models: models('m1') } } });
    await team.git('add', '.');
    await team.git('commit', '-m', 'Name a file');
    return team.json(['workflows', 'plan', 'team/go', '--with', 'own', '--project-ref', 'HEAD']);
  };
  expect((await planWith('roles/inside.md')).receipt.plan.roles[3].instructions).toBe('Think like a thief.');
  const causes = {
    'roles/outside.md': "repository's own",
    '../secret.md': "repository's own",
    roles: 'regular file',
    'roles/latin.md': 'UTF-8',
    'absent.md': 'not in commit',
  };
  for (const [file, cause] of Object.entries(causes)) {
    const { exitCode, receipt } = await planWith(file);
    expect([exitCode, receipt.error.message]).toEqual([4, expect.stringContaining(cause)]);
  }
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
