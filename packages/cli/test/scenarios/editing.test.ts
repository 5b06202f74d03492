import { readFileSync } from 'node:fs';
import path from 'node:path';
import { openFrontEnd } from '@farero/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { COMMANDS, writeEvaluator } from '../support/commands.ts';
import { createTeam, models } from './support/team.ts';

async function openTeam(settings) {
  const team = await createTeam({ extension: COMMANDS, settings });
  writeEvaluator(team, team.source);
  await team.ok(['plugins', 'install', team.source, '--yes']);
  const farero = openFrontEnd({ home: team.home, cwd: team.work });
  onTestFinished(() => farero.close());
  return { team, ...farero };
}
const codeOf = (promise) =>
  promise.then(
    () => 'saved',
    ({ code }) => code,
  );

test('of two edits that begin from one value, only one is saved', async () => {
  const { roles, plugins } = await openTeam({ roles: { a: {}, b: {} } });
  const [lead, local] = [await roles.details('team/lead'), await roles.details('a')];
  const [{ setting: depth }] = (await plugins.configDetails('team')).values;
  const from = ({ version }, value) => ({ value, seen: version, project: false });
  for (const [change, values] of [
    [(value) => roles.changeModels('team/lead', from(lead.models, [value])), ['m2', 'm3']],
    [(value) => roles.changeBinding('team/lead', from(lead.binding, value)), ['a', 'b']],
    [(title) => roles.changeDefinition('a', from(local.definition, { title })), ['One', 'Two']],
    [(value) => plugins.changeConfig('team', 'depth', from(depth, value)), ['3', '4']],
  ]) {
    const codes = await Promise.all(values.map((value) => codeOf(change(value))));
    expect(codes.toSorted()).toEqual(['changed-meanwhile', 'saved']);
  }
});

test('a change that the project file overrides is refused to an editor, and is not "Saved" in a receipt', async () => {
  const { team, roles, plugins } = await openTeam({ roles: { mine: { readOnly: true } } });
  const decidedBy = team.write('farero.json', {
    roles: { ours: { readOnly: true, models: models('m4') } },
    bindings: { 'team/skeptic': 'ours' },
    config: { team: { depth: 3 } },
  });
  const skeptic = await roles.details('team/skeptic');
  const [{ setting: depth }] = (await plugins.configDetails('team')).values;
  const from = ({ version }, value) => ({ value, seen: version, project: false });
  for (const change of [
    () => roles.changeModels('team/skeptic', from(skeptic.models, ['m1'])),
    () => roles.changeBinding('team/skeptic', from(skeptic.binding, 'mine')),
    () => plugins.changeConfig('team', 'depth', from(depth, '4')),
  ])
    expect(await codeOf(change())).toBe('project-decides');

  for (const words of [
    'roles reset skeptic',
    'roles set-model skeptic m1',
    'roles bind skeptic mine',
    'roles create ours',
    'plugins config team --set depth=4',
    'plugins config team --unset depth',
  ]) {
    const { stdout, stderr } = await team.run(words.split(' '));
    expect(stdout + stderr, words).toContain(decidedBy);
    expect(stdout + stderr, words).not.toContain('Saved');
  }
  expect(await roles.reset('skeptic')).toMatchObject({ decidedBy });
  expect(await roles.reset('skeptic', { project: true })).not.toHaveProperty('decidedBy');
});

test('a role of the other file is never said not to exist', async () => {
  const { team, roles } = await openTeam({ roles: { mine: { readOnly: true } } });
  team.write('farero.json', { roles: { ours: {} } });
  const { definition } = await roles.details('ours');
  const change = { value: { independentFrom: ['mine'] }, seen: definition.version, project: true };
  await expect(roles.changeDefinition('ours', change)).rejects.toThrow('mine is in your own settings');
  await expect(roles.create('more', { independentFrom: ['ours'] })).rejects.toThrow("ours is this project's");
  await expect(roles.remove('ours')).rejects.toThrow(/it is in .*farero\.json/);
});

test("a local role's list is changed where it stands, and keeps its comments", async () => {
  const { team, roles } = await openTeam();
  const file = team.write(
    'farero.json',
    '{"roles": {"ours": {"models": [\n  // cheap\n  {"model": "m1"}\n]}}}',
  );
  const { version } = (await roles.details('ours')).models;
  await roles.changeModels('ours', { value: ['m1', 'm2'], seen: version, project: true });
  const [before, after] = readFileSync(file, 'utf8').split('// cheap');
  expect(JSON.parse(before + after)).toEqual({ roles: { ours: { models: models('m1', 'm2') } } });

  // The command line changes and resets the same list.
  await roles.setModels('ours', ['m1'], { project: true });
  expect(readFileSync(file, 'utf8')).not.toContain('m2');
  expect(await roles.reset('ours')).toMatchObject({ decidedBy: file });
  await roles.reset('ours', { project: true });
  expect((await roles.details('ours')).models.holder).toBeUndefined();
});

test('listings that are repeated start an agent that fails only once', async () => {
  const { team, roles, workflows } = await openTeam();
  const log = team.write('../starts/log', '');
  const command = [process.execPath, '-e', `fs.appendFileSync(${JSON.stringify(log)}, 'x')`];
  team.saveSettings({ sandbox: 'off', providers: { broken: { command } } });
  for (let round = 0; round < 2; round += 1)
    await Promise.all([roles.list(), roles.details('team/lead'), roles.models(), workflows.list()]);
  expect(readFileSync(log, 'utf8')).toBe('x');
});

test('white space around a key is dropped', async () => {
  const { team } = await openTeam();
  await team.ok(['plugins', 'keys', 'set', 'team', 'token'], { input: ' \tdummy key \r\n' });
  expect(readFileSync(path.join(team.home, 'keys/team/token'), 'utf8')).toBe('dummy key');
});

test("a receipt says when the project's role hides yours of that name", async () => {
  const { team, roles } = await openTeam({ roles: { guard: { readOnly: true } } });
  const decidedBy = team.write('farero.json', { roles: { guard: {} } });
  const { version: seen } = (await roles.details('team/lead')).binding;
  expect(await codeOf(roles.changeBinding('team/lead', { value: 'guard', seen, project: false }))).toBe(
    'invalid-binding',
  );
  expect(await roles.bind('team/lead', 'guard')).toMatchObject({ decidedBy });
  await roles.reset('team/lead');
  expect(await team.run(['roles', 'remove', 'guard'])).toMatchObject({
    stdout: expect.stringMatching(/^Removed guard from /),
    stderr: expect.stringContaining(`${decidedBy} still has`),
  });
});
