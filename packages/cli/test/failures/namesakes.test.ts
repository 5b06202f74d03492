import { cpSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam, models } from '../scenarios/support/team.ts';
import { COMMANDS, writeEvaluator } from '../support/commands.ts';

const commands = { keyed: COMMANDS.commands.keyed };
const credentials = { token: {}, spare: {} };
/** Says whether it got the key, and whether the cache is one that has been used. */
const LOOK = `const note = process.env.FARERO_PLUGIN_CACHE_DIR + '/note';
  console.log('token' in JSON.parse(fs.readFileSync(0, 'utf8')).credentials, fs.existsSync(note));
  fs.writeFileSync(note, '');`;
const [BOTH, NEITHER] = ['true true\n', 'false false\n'];

/** `team` is installed, with a key and a cache. `namesake` is a package of that name in the repository. */
async function createNamesakes(extension = {}) {
  const team = await createTeam({
    roles: { lead: { models: models('m1') } },
    extension: { config: COMMANDS.config, credentials, commands, ...extension },
    settings: { sandbox: 'off' },
  });
  writeEvaluator(team, team.source);
  const namesake = path.join(team.work, 'namesake');
  cpSync(team.source, namesake, { recursive: true });
  team.write('namesake/other', '');
  await team.ok(['plugins', 'install', team.source, '--yes']);
  await team.ok(['plugins', 'keys', 'set', 'team', 'token'], { input: 'dummy-key-1234' });
  const call = () =>
    team.json(['plugins', 'run', 'team', 'keyed', '--inputs', JSON.stringify({ code: LOOK })]);
  const look = async () => (await call()).receipt.stdout;
  await look();

  async function lookFrom(source) {
    const run = team.drive(['workflows', 'start', 'team/go', '--from', source]);
    const lead = await run.working('lead');
    const { handle } = await lead.call('plugin_guide', { plugin: 'team' });
    const { ticket, error } = await lead.call('plugin_prepare', {
      handle,
      command: 'keyed',
      input: { code: LOOK },
    });
    const seen = error ?? (await lead.call('plugin_run', { ticket })).stdout;
    await lead.end('Done.');
    return { seen, stderr: (await run.done()).stderr };
  }
  return { ...team, namesake, call, look, lookFrom };
}

test('--from gets keys and data only for files that are approved', async () => {
  const { source, namesake, lookFrom, write } = await createNamesakes();
  expect((await lookFrom(source)).seen).toBe(BOTH);
  expect(await lookFrom(namesake)).toEqual({
    seen: NEITHER,
    stderr: expect.stringMatching(
      /token of team is withheld: you have not approved.*plugins update team --source/s,
    ),
  });
  write(path.join(source, 'changed'), '');
  expect((await lookFrom(source)).seen).toBe(NEITHER);
});

test('a required key that is withheld stops the command, with the cause and the next step', async () => {
  const { namesake, lookFrom, ok, call } = await createNamesakes({ credentials: COMMANDS.credentials });
  expect((await lookFrom(namesake)).seen).toMatch(/not approved.*farero plugins install/s);
  await ok(['plugins', 'update', 'team', '--source', namesake, '--yes']);
  expect((await call()).receipt.error).toMatchObject({
    code: 'missing-key',
    message: expect.stringContaining('set for another source'),
    hint: expect.stringContaining('farero plugins keys set team token'),
  });
});

test("a --from package's MCP server has a PLUGIN_DATA of its own", async () => {
  const { source, namesake, lookFrom, write, ok, home } = await createNamesakes();
  const server = { type: 'stdio', command: 'touch', args: ['${PLUGIN_DATA}/used'] };
  const $schema = 'https://agent-plugins.org/schemas/1.0.0/mcp.schema.json';
  for (const folder of [source, namesake])
    write(path.join(folder, 'mcp.json'), { $schema, mcpServers: { server } });
  await ok(['plugins', 'update', 'team', '--yes']);
  const folders = () => readdirSync(path.join(home, 'plugin-data'));
  await lookFrom(namesake);
  expect(folders()).toEqual([expect.stringMatching(/^team@unapproved-/)]);
  await lookFrom(source);
  expect(folders()).toContain('team');
});

test('an update keeps keys and data from the same source only, and a rollback has them again', async () => {
  const { source, namesake, look, ok, write } = await createNamesakes();
  write(path.join(source, 'changed'), '');
  expect((await ok(['plugins', 'update', 'team', '--yes'])).review.diagnostics).toEqual([]);
  expect(await look()).toBe(BOTH);

  const { review } = await ok(['plugins', 'update', 'team', '--source', namesake, '--yes']);
  expect(review.diagnostics).toMatchObject([{ code: 'other-source' }]);
  expect(await look()).toBe(NEITHER);
  await ok(['plugins', 'rollback', 'team']);
  expect(await look()).toBe(BOTH);
});

test('the same files from another source are reviewed again, since they lose the keys', async () => {
  const { source, root, look, json } = await createNamesakes();
  const copy = path.join(root, 'copy');
  cpSync(source, copy, { recursive: true });
  expect((await json(['plugins', 'install', copy])).receipt.error.code).toBe('approval-needed');
  expect(await look()).toBe(BOTH);
});

test("a project's pin has keys of its own, and removing the package deletes both sets", async () => {
  const { namesake, look, ok, home } = await createNamesakes();
  await ok(['plugins', 'install', namesake, '--project', '--yes']);
  expect(await look()).toBe(NEITHER);
  await ok(['plugins', 'keys', 'set', 'team', 'token'], { input: 'dummy-key-5678' });
  expect(await look()).toBe(BOTH);

  const stored = () =>
    readdirSync(path.join(home, 'keys'), { recursive: true }).filter((file) => /token$/.test(file));
  expect(stored()).toHaveLength(2);
  await ok(['plugins', 'remove', 'team', '--yes']);
  expect([stored(), readdirSync(path.join(home, 'cache'))]).toEqual([[], []]);
});
