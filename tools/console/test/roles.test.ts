import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { models, PANEL } from '../../../packages/cli/test/scenarios/support/team.ts';
import { HOSTILE, installedTeam, openConsole } from './support.ts';

const settingsOf = (team) => JSON.parse(readFileSync(path.join(team.home, 'settings.json'), 'utf8'));
const projectOf = (team) => JSON.parse(readFileSync(path.join(team.work, 'farero.json'), 'utf8'));
const optionsOf = (select) => select.locator('option').allTextContents();

test('models and a binding are changed by keyboard, separately, in the file that holds each', async () => {
  const team = await installedTeam({
    roles: { ...PANEL, skeptic: { ...PANEL.skeptic, models: models('m2', 'm3') } },
    settings: { roles: { mine: { readOnly: true } }, models: { 'team/lead': models('m2', 'gone') } },
  });
  team.write('farero.json', { roles: { ours: { readOnly: true }, writer: {} } });
  const { page, go, button, link, card, field, sees, press, focusIsIn, audit } = await openConsole(team);
  const projectFile = path.join(team.work, 'farero.json');
  const confirm = (verb) => press(button(verb, page.getByRole('alertdialog')));

  // Independence from the reviewer, who has m2, costs the skeptic its first choice.
  await go('/roles/team/skeptic');
  await sees('team/go runs it on stage/m3');
  await sees('From the package: m2, m3');
  const { plan } = await team.ok(['workflows', 'plan', 'team/go']);
  expect(plan.roles[2].models.map(({ model }) => model)).toEqual(['m3']);

  await field('Local role').selectOption('writer');
  await press(button('Save the binding'));
  await sees(/read-only/, page.getByRole('alert'));
  await field('Local role').selectOption('ours');
  expect(await optionsOf(field('Where to save the binding'))).toEqual(['Save in the project file']);
  await press(button('Save the binding'));
  await sees(`Saved in ${projectFile}`, card('Binding'));
  await focusIsIn(button('Save the binding'));
  await field('Local role').selectOption('mine');
  await press(button('Save the binding'));
  await sees('mine is in your own settings', page.getByRole('alert'));
  await press(button('Discard my edit of the binding'));
  await focusIsIn(card('Binding'));

  // A role with no models works through the role that is bound to it.
  expect(await link(/^ours/).textContent()).toBe('ourslocal role');
  expect((await team.run(['roles', 'list'])).stdout).toMatch(/ours .*those of team\/skeptic/);

  await press(button('Add a model: Models'));
  await focusIsIn(field('Model: Models, choice 1'));
  await press(field('Model: Models, choice 1'), 'ArrowDown');
  await press(button('Save the models'));
  await sees(/reviewer/, card('Models').getByRole('alert'));
  await press(field('Model: Models, choice 1'), 'End');
  await field('Effort: Models, choice 1').selectOption('high');
  await press(button('Add a model: Models'));
  await press(button('Move up: Models, choice 2'));
  await focusIsIn(button('Move up: Models, choice 1'));
  await press(button('Save the models'));
  await sees(`Saved in ${path.join(team.home, 'settings.json')}`, card('Models'));
  const mine = [{ model: 'stage/m1' }, { model: 'stage/m4', effort: 'high' }];
  expect(settingsOf(team).models['team/skeptic']).toEqual(mine);

  // Once the project file decides, nothing is "Saved", and only that file is offered.
  await team.ok(['roles', 'set-model', 'skeptic', 'm3', '--project']);
  await sees('Hidden in your settings: stage/m1, stage/m4:high');
  expect(await card('Models').textContent()).not.toContain('Saved');
  expect(await optionsOf(field('Where to save the models'))).toEqual(['Save in the project file']);
  await audit('role');

  await press(button('Reset the models in the project file'));
  await audit('reset-models');
  await confirm('Reset');
  await sees(`Removed from ${projectFile}`, card('Models'));
  await focusIsIn(card('Models'));
  expect(projectOf(team)).toMatchObject({ bindings: { 'team/skeptic': 'ours' } });
  expect(projectOf(team).models).toEqual({});
  await press(button('Remove the binding in the project file'));
  await confirm('Remove');
  await sees('Removed from', card('Binding'));
  expect([projectOf(team).bindings, settingsOf(team).models['team/skeptic']]).toEqual([{}, mine]);

  // A choice that is not on offer is marked, and outlasts a change to the rest of its list.
  await go('/roles/team/lead');
  await sees('Not on offer: no provider offers it.');
  await press(button('Add a model: Models'));
  await press(button('Remove: Models, choice 1'));
  await focusIsIn(button('Add a model: Models'));
  await button('Save the models').dblclick();
  await sees('Saved in');
  expect(settingsOf(team).models['team/lead']).toEqual(models('gone', 'stage/m1'));
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('an edit of a local role keeps the rest of its file, and what was changed elsewhere', async () => {
  const team = await installedTeam();
  const text = [
    '\uFEFF{',
    '\t// Our roles',
    '\t"roles": {',
    '\t\t"odd": {',
    `\t\t\t"title": ${JSON.stringify(HOSTILE)}, // hostile`,
    `\t\t\t"instructions": ${JSON.stringify(`${HOSTILE}\r\nSpelt out: \\u001b`)},`,
    '\t\t\t"models": [{ "model": "m4" }],',
    '\t\t},',
    '\t\t"filed": { "instructionsFile": "filed.md", "readOnly": true }',
    '\t},',
    '\t"bindings": { "team/reviewer": "filed" }',
    '}',
  ].join('\r\n');
  team.write('filed.md', 'From a file.');
  const file = team.write('farero.json', text);
  const saved = () => readFileSync(file, 'utf8');
  const { page, go, openTab, button, card, field, sees, press, expectInert, audit } = await openConsole(team);
  const save = async () => {
    await press(button('Save the definition'));
    await sees(`Saved in ${file}`, card('Definition'));
  };

  await go('/roles/odd');
  await expectInert();
  await press(field('Instructions'), 'Control+End');
  await page.keyboard.type('!');
  await go('/roles/filed');
  await card('filed').waitFor();
  await go('/roles/odd');
  await save();
  expect(saved()).toBe(text.replace('out: \\\\u001b', '$&!'));

  // Two tabs edit it at once. Polling leaves what is typed alone, and neither overwrites the other unasked.
  const other = await openTab('/roles/odd');
  await other.field('Description').fill('Theirs');
  await other.button('Save the definition').click();
  await other.sees('Saved in');
  await page.getByText('Saved in').waitFor({ state: 'detached' });
  await field('Description').fill('Mine');
  await other.field('Description').fill('Theirs, again');
  expect(await other.card('Definition').textContent()).not.toContain('Saved in');
  await other.field('Delegates').selectOption('false');
  await other.button('Save the definition').click();
  await sees('Description: Theirs, again', page.getByRole('alert'));
  expect(await field('Description').inputValue()).toBe('Mine');
  expect(await button('Save the definition').getAttribute('aria-disabled')).toBe('true');
  await audit('local-role');
  await press(button('Keep my edit of the definition'));
  await press(field('team/lead'), 'Space');
  await press(field('Read-only'), 'Space');
  await field('Several tasks at a time').selectOption('true');
  await save();
  expect((await team.ok(['roles', 'show', 'odd'])).role).toMatchObject({
    title: HOSTILE,
    description: 'Mine',
    readOnly: true,
    delegation: false,
    concurrent: true,
    independentFrom: ['team/lead'],
    choices: models('m4'),
  });
  expect(saved()).toMatch(/^\uFEFF\{\r\n\t\/\/ Our roles.*\/\/ hostile/s);
  expect(saved()).not.toMatch(/[^\r]\n/);

  // A syntax error ends "Saved", stops a save, and loses neither the file nor the edit.
  const good = saved();
  team.write('farero.json', `${good}}`);
  await sees(/farero\.json:\d+/, page.getByRole('alert'));
  expect(await card('Definition').textContent()).not.toContain('Saved in');
  await field('Title').fill('Odd');
  await button('Save the definition').click();
  await sees(/farero\.json:\d+/, card('Definition').getByRole('alert'));
  expect(saved()).toBe(`${good}}`);
  team.write('farero.json', good);
  await save();
  expect(saved()).toContain('"title": "Odd", // hostile');

  await go('/roles/filed');
  await sees('Its instructions are read from filed.md');
  await field('Read-only').uncheck();
  await button('Save the definition').click();
  await sees('team/reviewer is read-only', page.getByRole('alert'));
  await button('Discard my edit of the definition').click();
  await field('Title').fill('Filed');
  await save();
  expect(saved()).toContain('{ "instructionsFile": "filed.md", "readOnly": true, "title": "Filed" }');
});

test('a role is created and removed, and an agent file is bound and given models', async () => {
  const team = await installedTeam();
  team.write(
    '.claude/agents/auditor.md',
    '---\nname: auditor\ndescription: Audits.\ntools: Read\nhooks: {}\n---\nAudit it.\n',
  );
  team.write('farero.json', { roles: { ours: {} } });
  const { page, go, button, link, card, field, sees, press, audit } = await openConsole(team);
  await go('/roles');
  const dialog = page.getByRole('dialog');

  await press(button('New local role…'));
  await page.keyboard.type('ours');
  await page.keyboard.press('Enter');
  await sees('The project file has a role ours already', dialog.getByRole('alert'));
  await audit('new-role');
  expect(settingsOf(team).roles).toBeUndefined();
  await field('Name', dialog).fill('security');
  await press(button('Create'));
  await sees(`In your settings ${path.join(team.home, 'settings.json')}`, card('Definition'));
  await field('Read-only').uncheck();
  await press(button('Remove the role…'));
  await audit('remove-role');
  await press(button('Remove the role'));
  await card('team/lead').waitFor();
  expect(settingsOf(team).roles).toEqual({});

  // Another role of that name does not inherit the edit, and removing its binding says what that allows.
  await team.ok(['roles', 'create', 'security', '--read-only']);
  await team.ok(['roles', 'bind', 'team/lead', 'security']);
  await sees('security is your own.');
  await button('Remove the binding in your settings').click();
  await sees('team/lead may then write');
  await page.keyboard.press('Escape');
  await link(/^security/).click();
  expect(await field('Read-only').isChecked()).toBe(true);

  await link(/^auditor/).click();
  await sees('.claude/agents/auditor.md', card('.claude/auditor'));
  await sees('hooks', card('.claude/auditor'));
  expect(await card('Definition').count()).toBe(0);
  await button('Add a model: Models').click();
  await field('Where to save the models').selectOption('project');
  await button('Save the models').click();
  await sees('Saved in');
  await audit('agent-file');
  await link(/^skeptic team/).click();
  await field('Local role').selectOption('.claude/auditor');
  await button('Save the binding').click();
  await sees('From the bound role .claude/auditor: stage/m1');
  await sees('team/go runs it on stage/m1');

  team.write('farero.json', { models: { 'team/skeptic': models('m2') } });
  await sees(/team\/go cannot start.*m2/, card('team/skeptic'));
});
