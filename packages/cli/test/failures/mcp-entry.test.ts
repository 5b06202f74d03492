import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listen } from '../../../../tools/testing/listen.ts';
import { NOTES, relayedTo, shipServers, textOf } from '../scenarios/support/servers.ts';
import { createTeam, PANEL } from '../scenarios/support/team.ts';

const roles = { lead: PANEL.lead };

test('placeholders are expanded once, and nothing else is', async () => {
  const team = await createTeam({ roles });
  // A second pass would expand the placeholder in this path.
  const home = path.join(team.root, '${PLUGIN_DATA}');
  team.saveSettings({}, home);
  const args = [...NOTES.args, '${PLUGIN_ROOT}', '${HOME} $HOME; $(x)', '${PLUGIN_DATA}/a'];
  const env = { WHERE: '${PLUGIN_DATA}', KEPT: '${PATH}' };
  await shipServers(team, { notes: { ...NOTES, args, env }, deep: { ...NOTES, cwd: '${PLUGIN_DATA}/a/b' } });
  await team.ok(['plugins', 'install', team.source, '--yes'], { env: { FARERO_HOME: home } });
  const run = team.start([], { env: { FARERO_HOME: home } });
  const lead = await run.working('lead');

  const root = path.join(home, 'revisions', readdirSync(path.join(home, 'revisions'))[0]);
  const data = path.join(home, 'plugin-data/team');
  expect(await lead.call('notes__describe')).toMatchObject({
    args: [root, '${HOME} $HOME; $(x)', `${data}/a`],
    env: { PLUGIN_ROOT: root, PLUGIN_DATA: data, WHERE: data, KEPT: '${PATH}' },
    cwd: root,
    roots: [{ uri: `file://${team.work}` }],
  });
  expect((await lead.call('deep__describe')).cwd).toBe(`${data}/a/b`);
  await lead.end('Done.');
  expect((await run.done()).exitCode).toBe(0);
});

test("another vendor's $schema disables the servers with a warning, and skills still load", async () => {
  const team = await createTeam({ roles });
  await shipServers(team, {});
  team.write('../team/mcp.json', {
    $schema: 'https://vendor.invalid/mcp.json',
    mcpServers: { notes: NOTES },
  });
  team.write('../team/skills/tidy/SKILL.md', '---\nname: tidy\ndescription: Tidy up.\n---\nSweep first.\n');
  expect((await team.ok(['plugins', 'validate', team.source])).diagnostics).toMatchObject([
    { severity: 'warning', file: 'mcp.json', message: expect.stringContaining('disabled') },
  ]);

  const run = team.start();
  const lead = await run.working('lead');
  expect(await relayedTo(lead)).toEqual([]);
  expect(await textOf(lead, 'plugin_guide', { plugin: 'team', skill: 'tidy' })).toContain('Sweep first.');
  await lead.end('Done.');
  expect((await run.done()).exitCode).toBe(0);
});

test('servers that fail to start are reported, and the task goes on with the rest', async () => {
  const team = await createTeam({ roles });
  const locked = await listen((_, response) => response.writeHead(401).end('Log in first.'));
  await shipServers(team, {
    absent: { type: 'stdio', command: 'no-such-program' },
    unbuilt: { type: 'stdio', command: './bin/server' },
    dying: { type: 'stdio', command: 'sh', args: ['-c', 'echo No licence. >&2; exit 2'] },
    locked: { type: 'streamable-http', url: locked.url },
    notes: NOTES,
  });
  const run = team.start();
  const lead = await run.working('lead');
  expect(lead.prompt).toMatch(/"team\/dying"\s+It did not start/);
  expect(await textOf(lead, 'notes__add', { text: 'a' })).toBe('Call 1: a');
  await lead.end('Done.');

  const { exitCode, stderr } = await run.done();
  expect(exitCode).toBe(0);
  expect(stderr).toMatch(/team\/absent did not start.*no-such-program is not on the PATH/);
  expect(stderr).toMatch(/team\/unbuilt did not start.*\.\/bin\/server is not an executable file/);
  expect(stderr).toMatch(/team\/dying did not start.*code 2\. No licence\./);
  expect(stderr).toMatch(/team\/locked did not start.*Log in first/);
});

test('a server that dies in a call gives a tool error, and the task goes on', async () => {
  const team = await createTeam({ roles });
  await shipServers(team, { notes: NOTES });
  const run = team.start();
  const lead = await run.working('lead');
  const error = expect.stringContaining('It exited with code 3. Out of ink.');
  expect(await lead.call('notes__crash')).toEqual({ error });
  expect(await lead.call('notes__describe')).toEqual({ error });
  await lead.end('Done.');
  expect(await run.done()).toMatchObject({ exitCode: 0, stderr: error });
});

test('a cwd that a link leads out of the data folder is refused', async () => {
  const team = await createTeam({ roles });
  const data = path.dirname(team.write(path.join(team.home, 'plugin-data/team/notes.txt'), ''));
  await team.launch('ln', ['-s', team.work, path.join(data, 'out')]);
  await shipServers(team, { notes: { ...NOTES, cwd: '${PLUGIN_DATA}/out/made' } });
  await team.ok(['plugins', 'install', team.source, '--yes']);
  const run = team.start();
  await (await run.working('lead')).end('Done.');
  expect((await run.done()).stderr).toContain("leads out of the package's data folder");
  expect(existsSync(path.join(team.work, 'made'))).toBe(false);
});
