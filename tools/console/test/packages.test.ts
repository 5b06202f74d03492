import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam } from '../../../packages/cli/test/scenarios/support/team.ts';
import { COMMANDS, KEY, writeEvaluator } from '../../../packages/cli/test/support/commands.ts';
import { HOSTILE, openConsole } from './support.ts';

test('a package is enabled, reviewed, configured and given its key, and "Saved" stays true', async () => {
  const config = { ...COMMANDS.config, note: { type: 'string', maxLength: 400, default: HOSTILE } };
  const team = await createTeam({ extension: { ...COMMANDS, config } });
  team.write(path.join(team.source, 'mcp.json'), {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json',
    mcpServers: { notes: { type: 'stdio', command: 'node', args: ['one two', 'three'] } },
  });
  writeEvaluator(team, team.source);
  const { digest } = await team.ok(['plugins', 'install', team.source, '--yes']);
  await team.ok(['plugins', 'disable', 'team']);
  const { page, go, openTab, button, link, card, field, sees, press, focusIsIn, expectInert, audit } =
    await openConsole(team);
  const setting = (name) => page.getByRole('group', { name: `Setting: ${name}` });
  const configured = async () => (await team.ok(['plugins', 'config', 'team'])).config;

  await go('/roles/team/lead');
  await press(link('the package team'));
  await sees(digest);
  await sees('receives token, spare');
  await sees("node 'one two' three");
  await audit('disabled-package');
  await press(button('Enable'));
  await button('Enable').waitFor({ state: 'detached' });
  await focusIsIn(page.locator('main'));
  await team.ok(['roles', 'show', 'team/lead']);

  await field('depth').fill('10');
  await page.keyboard.press('Enter');
  await sees('Nothing was saved', page.getByRole('alert'));
  await field('depth').fill('7');
  await page.keyboard.press('Enter');
  await sees(`Saved in ${path.join(team.home, 'settings.json')}`, setting('depth'));
  await focusIsIn(field('depth'));
  await expectInert();
  await press(field('note'), 'End');
  await page.keyboard.type('!\n');
  await sees('Saved in', setting('note'));
  expect(await configured()).toEqual({ depth: 7, note: `${HOSTILE}!` });

  // An editor gives the project a value, which hides the saved one and takes the next change.
  const projectFile = team.write('farero.json', { config: { team: { depth: 3 } } });
  await sees('Hidden in your settings: 7');
  expect(await setting('depth').textContent()).not.toContain('Saved');
  // What is typed while a save is on its way stays, and can be saved next.
  const sent = new Promise((resolve) => void page.route('**/changeConfig', resolve, { times: 1 }));
  await field('depth').fill('5');
  await page.keyboard.press('Enter');
  await field('depth').fill('4');
  await (await sent).continue();
  await sees('In the project file: 5');
  await button('Save depth').click();
  await sees(`Saved in ${projectFile}`, setting('depth'));
  expect((await configured()).depth).toBe(4);

  const keyFile = path.join(team.home, 'keys/team/token');
  await field('Value of token').fill(`  ${KEY}\nsecond line\n`);
  expect(await page.evaluate('JSON.stringify(sessionStorage)')).not.toContain('MARKED');
  await press(button('Save token'));
  await sees(`Saved in ${keyFile}`, setting('token'));
  expect(readFileSync(keyFile, 'utf8')).toBe(`${KEY}\nsecond line`);
  expect(await page.content()).not.toContain('MARKED');
  await audit('packages');

  // A key that another tab replaces is no longer "Saved" here, and is not overwritten unasked.
  await field('Value of spare').fill('mine');
  const other = await openTab('/packages/team');
  for (const key of ['token', 'spare']) {
    await other.field(`Value of ${key}`).fill('theirs');
    await other.button(`Save ${key}`).click();
    await other.sees(`Saved in ${path.join(team.home, 'keys/team', key)}`);
  }
  await sees('changed elsewhere', setting('spare'));
  expect(await card('Keys').textContent()).not.toContain('Saved in');
  await press(button('Discard my edit of spare'));

  await press(button('Unset depth in the project file'));
  await press(button('Unset'));
  await sees(`Removed from ${projectFile}`);
  expect(await field('depth').inputValue()).toBe('7');

  await press(button('Remove token in an unencrypted file'));
  await audit('remove-key');
  // The question was about the key that it has replaced since.
  await other.field('Value of token').fill('newer');
  await other.button('Save token').click();
  await other.sees(`Saved in ${keyFile}`);
  // The first reading may have begun before that.
  await page.waitForResponse(/api\/keys$/);
  await page.waitForResponse(/api\/keys$/);
  await press(button('Remove'));
  await sees('This was changed elsewhere', setting('token'));
  expect(readFileSync(keyFile, 'utf8')).toBe('newer');
  await press(button('Remove token in an unencrypted file'));
  await press(button('Remove'));
  await sees('Removed from', setting('token'));
  await focusIsIn(setting('token'));
  expect(existsSync(keyFile)).toBe(false);
});
