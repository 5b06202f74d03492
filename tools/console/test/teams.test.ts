import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam } from '../../../packages/cli/test/scenarios/support/team.ts';
import { COMMANDS, KEY, writeEvaluator } from '../../../packages/cli/test/support/commands.ts';
import { openConsole } from './support.ts';

test('a role is bound, a weakening is refused, and a conflict is shown', async () => {
  const team = await createTeam();
  await team.ok(['plugins', 'install', team.source, '--yes']);
  await team.ok(['roles', 'create', 'writer']);
  const { page, button, link, card, sees, audit } = await openConsole(team);
  const bind = async (local) => {
    await page.getByLabel('Local role', { exact: true }).selectOption(local);
    await button('Bind').click();
  };
  const projectFile = path.join(team.work, 'farero.json');

  // By keyboard: the skip button, Runs, Templates, Roles.
  await sees('No runs yet');
  for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await link(/^skeptic team/).click();
  await page.getByLabel('Where to save').selectOption('project');
  await bind('writer');
  await sees(/read-only/, page.getByRole('alert'));
  await audit('roles');
  await page.getByLabel('Models').fill('m2');
  await button('Save models').click();
  await sees(/reviewer/, page.getByRole('alert'));
  expect(existsSync(projectFile)).toBe(false);

  await page.getByLabel('Name').fill('security');
  await button('Create').click();
  await bind('security');
  await sees('security, by the project file', card('team/skeptic'));
  expect(JSON.parse(readFileSync(projectFile, 'utf8')).bindings).toEqual({ 'team/skeptic': 'security' });

  team.saveSettings({ models: { 'team/skeptic': [{ model: 'm2' }] } });
  await page.reload();
  await sees(/team\/go cannot start.*m2/, card('team/skeptic'));
});

test("a package's review is shown, its configuration checked, and its key saved", async () => {
  const team = await createTeam({ extension: COMMANDS });
  team.write(path.join(team.source, 'mcp.json'), {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json',
    mcpServers: { notes: { type: 'stdio', command: 'node', args: ['one two', 'three'] } },
  });
  writeEvaluator(team, team.source);
  const { digest } = await team.ok(['plugins', 'install', team.source, '--yes']);
  const { page, button, link, card, sees, audit } = await openConsole(team);
  await link('Packages').click();
  await sees(digest);
  await sees('receives token, spare');
  await sees("node 'one two' three");

  await page.getByLabel('depth', { exact: true }).fill('10');
  await button('Save depth').click();
  await sees('Nothing was saved', page.getByRole('alert'));
  await page.getByLabel('depth', { exact: true }).fill('7');
  await button('Save depth').click();
  await sees('From your settings.');
  expect((await team.ok(['plugins', 'config', 'team'])).config).toEqual({ depth: 7 });

  await page.getByLabel('Value of token').fill(KEY);
  await button('Save token').click();
  await sees('It is not encrypted.', card('Keys'));
  expect(readFileSync(path.join(team.home, 'keys/team/token'), 'utf8')).toBe(KEY);
  expect(await page.content()).not.toContain('MARKED');
  await audit('packages');

  await button('Remove token').click();
  await audit('remove-key');
  await button('Go back').click();
  expect((await team.ok(['plugins', 'keys', 'list', 'team'])).keys).toContainEqual(
    expect.objectContaining({ key: 'token', set: true }),
  );
  await button('Remove token').click();
  await button('Remove the key').click();
  await button('Remove token').waitFor({ state: 'detached' });
  expect(existsSync(path.join(team.home, 'keys/team/token'))).toBe(false);
});
