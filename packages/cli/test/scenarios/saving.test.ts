import { existsSync } from 'node:fs';
import path from 'node:path';
import { openFarero } from '@farero/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { installed } from './support/installed.ts';
import { manifest, models, PANEL } from './support/team.ts';

const offer = (team, listed, more) =>
  team.saveSettings({ providers: { stage: { ...team.stage.provider, models: listed } }, ...more });
const errorOf = async (team, words, options) => (await team.json(words.split(' '), options)).receipt.error;

test('makers that only the provider declares satisfy independence by maker', async () => {
  const team = await installed();
  const listed = [
    { id: 'alpha', maker: 'acme' },
    { id: 'beta', maker: 'acme' },
    { id: 'gamma', maker: 'other' },
  ];
  offer(team, listed, { independence: 'maker' });
  await team.say('roles setup team');
  expect((await team.chains()).slice(1)).toEqual(['alpha user', 'gamma user']);
  expect((await team.chains('--simulate')).slice(1)).toEqual(['alpha user', 'gamma user']);
  expect((await errorOf(team, 'roles set-model skeptic beta')).message).toContain('by acme');
});

test('a routing alias that the provider pins to a model can be saved', async () => {
  const team = await installed();
  offer(team, [{ id: 'm1' }, { id: 'm2' }, { id: 'default', sameAs: 'm9' }]);
  await team.say('roles set-model skeptic default');
  expect((await team.chains())[2]).toBe('default user');
});

test.each([
  [{ models: { 'team/skeptic': models('m2') } }, 'not-independent'],
  [{ models: { 'team/reviewer': models('m3') } }, 'not-independent'],
  [{ models: { 'team/lead': models('absent') } }, 'no-model'],
  [{ roles: { w: {} }, bindings: { 'team/skeptic': 'w' } }, 'binding-widens-access'],
  [
    { roles: { w: { readOnly: true, delegation: true } }, bindings: { 'team/skeptic': 'w' } },
    'binding-adds-delegation',
  ],
])(
  'the project file %j is mended for the team by each command that its refusal names',
  async (file, code) => {
    const team = await installed();
    team.write('farero.json', file);
    const error = await errorOf(team, 'workflows plan team/go');
    expect(error.code).toBe(code);
    const commands = [...error.hint.matchAll(/farero (roles [^,]+)/g)];
    expect(commands).not.toEqual([]);
    for (const [, command] of commands) {
      team.write('farero.json', file);
      await team.say(command.replace('MODEL', 'm4'));
      team.saveSettings();
      await team.say('workflows plan team/go');
    }
  },
);

test('a refusal of a flag or of a new binding names no command that would not help', async () => {
  const team = await installed({ settings: { roles: { w: {} } } });
  for (const model of ['m2', 'absent']) {
    const { hint } = await errorOf(team, `workflows plan team/go --model skeptic=${model}`);
    expect(hint).toMatch(/: --model team\/skeptic=MODEL$/);
  }
  expect((await errorOf(team, 'roles bind skeptic w')).hint).toMatch(/bind another role\.$/);
});

test('a command says when the other file still decides', async () => {
  const team = await installed();
  team.write('farero.json', {
    roles: { ours: { readOnly: true } },
    bindings: { 'team/skeptic': 'ours' },
    models: { 'team/lead': models('m4') },
  });
  const said = async (words) => {
    const { exitCode, stdout, stderr } = await team.run(words.split(' '));
    expect(exitCode).toBe(0);
    return stdout + stderr;
  };
  expect(await said('roles reset skeptic')).toMatch(/^Nothing was reset.*still has a choice/s);
  expect(await said('roles create mine --read-only')).not.toContain('--project');
  for (const words of ['set-model lead m2', 'bind skeptic mine', 'create ours --read-only'])
    expect(await said(`roles ${words}`)).toContain('wins here');
  expect(await said('roles show ours')).toMatch(/Defined in +the project file/);
  expect(await said('roles reset lead --project')).toContain('Your settings still have a choice');
});

test('of two roles created at once under one name, the second is refused', async () => {
  const { home, work } = createMachine();
  const farero = openFarero({ home, cwd: work });
  onTestFinished(() => farero.close());
  const texts = ['one', 'two'];
  const results = await Promise.allSettled(
    texts.map((instructions) => farero.roles.create('same', { instructions, project: true })),
  );
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['role-exists']);
  const winner = results.findIndex(({ status }) => status === 'fulfilled');
  expect((await farero.roles.show('same')).instructions).toBe(texts[winner]);
});

test('a refused role is not saved, and no line of the file is blamed for it', async () => {
  const machine = createMachine();
  const home = path.dirname(machine.write('state/settings.json', {}));
  for (const file of ['state/settings.json', 'absent.md']) {
    const { message } = await errorOf(machine, `roles create spy --instructions-file ${file} --project`, {
      env: { FARERO_HOME: home },
    });
    expect(message).toContain(`farero.json: "${file}"`);
    expect(existsSync(path.join(machine.work, 'farero.json'))).toBe(false);
  }
});

test("an update waits for a conflict in the project file that the user's settings hide", async () => {
  const team = await installed();
  await team.say('roles set-model reviewer m1');
  await team.say('roles set-model skeptic m4 --project');
  const reviewer = { ...PANEL.reviewer, models: models('m4') };
  team.write('../team/plugin.json', manifest({ ...PANEL, reviewer }, { version: '2.0.0' }));
  expect(await errorOf(team, 'plugins update team --yes')).toMatchObject({
    code: 'update-conflict',
    hint: expect.stringMatching(/--project$/),
  });
});

test("a bare name in a team's template is answered with the selector", async () => {
  const team = await installed({ settings: { workflows: { ours: { roles: ['team/lead', 'skeptic'] } } } });
  expect((await errorOf(team, 'workflows plan ours')).hint).toBe('Name it in full: team/skeptic.');
});
