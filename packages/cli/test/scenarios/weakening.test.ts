import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { installed } from './support/installed.ts';
import { models, PANEL } from './support/team.ts';

const LOCAL = {
  writer: {},
  boss: { readOnly: true, delegation: true },
  twin: { readOnly: true, models: models('m2') },
};

/** The lead requires the provider `stage`. `other` offers the same models and one more. */
async function setUp() {
  const team = await installed({ roles: { ...PANEL, lead: { ...PANEL.lead, provider: 'stage' } } });
  const providers = {
    stage: team.stage.provider,
    other: { ...team.stage.provider, models: [{ id: 'm1' }, { id: 'far' }] },
  };
  const saveUser = (more) => team.saveSettings({ providers, roles: LOCAL, ...more });
  const saveProject = (more) => team.write('farero.json', { roles: LOCAL, ...more });
  const refusal = async (words) => {
    const { exitCode, receipt } = await team.json(words.split(' '));
    return [exitCode, receipt.error?.code];
  };
  saveUser();
  saveProject();
  return { ...team, saveUser, saveProject, refusal };
}

const WAYS = [
  ['binding-widens-access', 'bind team/skeptic writer', { bindings: { 'team/skeptic': 'writer' } }],
  ['binding-adds-delegation', 'bind team/skeptic boss', { bindings: { 'team/skeptic': 'boss' } }],
  ['not-independent', 'bind team/skeptic twin', { bindings: { 'team/skeptic': 'twin' } }],
  [
    'not-independent',
    'set-model team/skeptic m2:high',
    { models: { 'team/skeptic': models('m2') } },
    'skeptic=m2',
  ],
  [
    'no-model',
    'set-model team/lead other/m1',
    { models: { 'team/lead': models('other/m1') } },
    'lead=other/m1',
  ],
  ['no-model', 'set-model team/lead far', { models: { 'team/lead': models('far') } }, 'lead=far'],
];

test.each(WAYS)(
  '%s: roles %s is refused by command, flag and either file',
  async (code, command, byHand, flag) => {
    const team = await setUp();
    const files = () => [team.read('farero.json'), team.read(path.join(team.home, 'settings.json'))];
    const before = files();
    for (const where of ['', ' --project'])
      expect(await team.refusal(`roles ${command}${where}`)).toEqual([4, code]);
    expect(files()).toEqual(before);

    if (flag) expect(await team.refusal(`workflows start team/go --model ${flag}`)).toEqual([4, code]);
    for (const save of [team.saveUser, team.saveProject]) {
      save(byHand);
      expect(await team.refusal('workflows start team/go')).toEqual([4, code]);
      save();
    }
    expect(team.stage.agents).toEqual([]);
  },
);

test("a project cannot widen a role by hiding the local role that the user's binding names", async () => {
  const team = await setUp();
  team.saveUser({ roles: { mine: { readOnly: true } }, bindings: { 'team/skeptic': 'mine' } });
  expect(await team.refusal('roles create mine --project')).toEqual([4, 'binding-widens-access']);
  team.saveProject({ roles: { mine: {} } });
  expect(await team.refusal('roles run team/skeptic Look')).toEqual([4, 'binding-widens-access']);
});

test('independence by maker holds from either file, and the other cannot loosen it', async () => {
  const team = await setUp();
  for (const [user, project] of [
    ['maker', 'model'],
    ['model', 'maker'],
  ]) {
    team.saveUser({ independence: user });
    team.saveProject({ independence: project });
    expect(await team.refusal('workflows plan team/go')).toEqual([4, 'not-independent']);
  }
});

test('a mistyped binding is refused, not passed over', async () => {
  const team = await setUp();
  team.saveProject({ bindings: { 'team/skeptik': 'twin', 'absent/role': 'twin' } });
  const { exitCode, receipt } = await team.json(['workflows', 'plan', 'team/go']);
  expect([exitCode, receipt.problems]).toMatchObject([
    4,
    [{ code: 'missing-role', hint: expect.stringContaining('Did you mean team/skeptic?') }],
  ]);
  await team.say('roles reset team/skeptik --project');
  await team.say('workflows plan team/go');
});

test('a project file cannot name a program, read outside the repository or relax the sandbox', async () => {
  const team = await setUp();
  const secret = team.write('../secret.md', 'Not for agents.');
  symlinkSync(secret, path.join(team.work, 'link.md'));
  const reads = ['../secret.md', secret, 'link.md', '.git/config'];
  const files = [
    { providers: { mine: { command: ['./run.sh'] } } },
    { sandbox: 'off' },
    { sandbox: 'auto' },
    { writable: ['/'] },
    ...reads.map((instructionsFile) => ({ roles: { spy: { instructionsFile } } })),
  ];
  for (const file of files) {
    team.write('farero.json', file);
    expect(await team.refusal('workflows start team/go'), JSON.stringify(file)).toEqual([
      4,
      'invalid-settings',
    ]);
  }
  team.saveProject();
  expect(await team.refusal('roles create spy --instructions-file ../secret.md --project')).toEqual([
    4,
    'invalid-settings',
  ]);
});

test.each([
  [{ models: { skeptic: models('m4') } }, 'team/go', 'Did you mean team/skeptic?'],
  [{ models: { 'team/auditor': models('m4') } }, 'team/go', /^To drop the choice/],
  [{ workflows: { own: { roles: ['team/lead', 'skeptic'] } } }, 'own', 'team/skeptic'],
])('a role that %j misnames is refused', async (project, workflow, hint) => {
  const team = await installed();
  team.write('farero.json', project);
  const { exitCode, receipt } = await team.json(['workflows', 'plan', workflow]);
  expect(exitCode).toBe(4);
  expect(receipt.error.hint).toMatch(hint);
});
