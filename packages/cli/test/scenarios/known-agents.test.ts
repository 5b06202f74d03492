import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { KNOWN_AGENTS } from '@farero/agents';
import { expect, onTestFinished, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { createTeam } from './support/team.ts';

const { npm, command } = KNOWN_AGENTS.opencode;
const puppet = readFileSync(new URL('support/puppet.mjs', import.meta.url), 'utf8');

/** A registry on loopback that has a puppet under the pinned name and version, or nothing. */
async function openRegistry({ write, launch, root }, { empty = false } = {}) {
  const manifest = { ...npm, bin: { [command[0]]: 'agent.mjs' } };
  write('../package/package.json', manifest);
  write('../package/agent.mjs', `#!${process.execPath}\n${puppet}`);
  const { stdout: tarball } = await launch('tar', ['-cz', '-C', root, 'package'], { encoding: 'buffer' });
  const server = createServer((request, response) => {
    if (empty) return response.writeHead(404).end('{}');
    if (request.url.endsWith('.tgz')) return response.end(tarball);
    const dist = { tarball: `${url}/agent.tgz`, shasum: createHash('sha1').update(tarball).digest('hex') };
    response.end(JSON.stringify({ name: npm.name, versions: { [npm.version]: { ...manifest, dist } } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { npm_config_registry: url };
}

/** A PATH with these programs of the machine and no others, so that no agent of its own is found. */
async function barePath({ launch, root }) {
  const folder = path.join(root, 'bin');
  const script =
    'mkdir "$0"; for name in node npm sh git bwrap; do found=$(command -v $name) && ln -s "$found" "$0"; done';
  await launch('sh', ['-c', script, folder]);
  return { PATH: folder };
}

test('adding a known agent installs its pinned release under the home folder, once', async () => {
  const team = await createTeam({ repository: false });
  team.saveSettings({ providers: { opencode: { profile: 'opencode', env: team.stage.provider.env } } });
  // The repository's own npm settings must not choose what is installed.
  team.write('.npmrc', 'dry-run=true\n');
  const env = { ...(await barePath(team)), ...(await openRegistry(team)) };
  const { receipt, stderr } = await team.json(['providers', 'add', 'opencode'], { env });
  expect([receipt.error, stderr]).toEqual([
    undefined,
    expect.stringContaining(`Installing ${npm.name} ${npm.version}`),
  ]);
  expect(receipt.provider).toMatchObject({
    profile: 'opencode',
    command: [expect.stringContaining(team.home), 'acp'],
  });
  expect(receipt.provider.models.map(({ id }) => id)).toContain('m1');
  expect((await team.json(['providers', 'add', 'opencode'], { env })).stderr).not.toContain('Installing');

  // With no puppet to answer, a launch would fail: the models come from the cache.
  team.stage.close();
  const { providers } = await team.ok(['providers', 'list'], { env });
  expect(providers).toMatchObject([{ models: receipt.provider.models }]);
});

test('a failed install says why and leaves nothing behind', async () => {
  const machine = createMachine();
  const env = { ...(await barePath(machine)), ...(await openRegistry(machine, { empty: true })) };
  const { exitCode, receipt } = await machine.json(['providers', 'add', 'opencode'], { env });
  expect([exitCode, receipt.error.code, receipt.error.message]).toEqual([
    1,
    'install-failed',
    expect.stringContaining('404'),
  ]);
  expect(['agents', 'scratch'].flatMap((folder) => readdirSync(path.join(machine.home, folder)))).toEqual([]);
  expect(existsSync(path.join(machine.home, 'settings.json'))).toBe(false);
});

test('a mistyped agent gets the nearest one', async () => {
  const { exitCode, receipt } = await createMachine().json(['providers', 'add', 'cluade']);
  expect([exitCode, receipt.error.hint]).toEqual([4, expect.stringContaining('Did you mean claude?')]);
});

test.runIf(Number.parseInt(process.versions.node) < KNOWN_AGENTS.claude.node)(
  'an agent that needs a newer Node says so before any download',
  async () => {
    const machine = createMachine();
    const env = { ...(await barePath(machine)), ...(await openRegistry(machine, { empty: true })) };
    const { exitCode, receipt } = await machine.json(['providers', 'add', 'claude'], { env });
    expect([exitCode, receipt.error.message]).toEqual([4, expect.stringContaining('needs Node 22')]);
  },
);

test('doctor gives every problem with its fix, and one does not hide the next', async () => {
  const team = await createTeam({ repository: false });
  const env = await barePath(team);
  expect((await team.json(['doctor'], { env })).exitCode).toBe(0);

  const providers = {
    absent: { profile: 'opencode' },
    dead: { command: ['/bin/false'] },
    stage: team.stage.provider,
  };
  team.saveSettings({ sandbox: 'off', providers });
  const { exitCode, receipt } = await team.json(['doctor'], { env });
  expect(exitCode).toBe(1);
  expect(receipt.checks.filter(({ status }) => status !== 'ok')).toMatchObject([
    { name: 'sandbox', status: 'warning', fix: expect.stringContaining('"sandbox"') },
    {
      provider: 'absent',
      name: 'program',
      status: 'problem',
      fix: expect.stringContaining('providers add absent --install'),
    },
    {
      provider: 'dead',
      name: 'models',
      status: 'problem',
      fix: expect.stringContaining('providers.dead.command'),
    },
  ]);
  expect(receipt.checks.at(-1)).toMatchObject({
    provider: 'stage',
    detail: 'It starts, and offers m1, m2, m3, m4.',
  });
});

test('doctor still reports when the settings and the store are broken', async () => {
  const { write, home, json } = createMachine();
  write(path.join(home, 'settings.json'), '{ "providres": {} }');
  write(
    path.join(home, 'farero.db'),
    'This is no database, though it is long enough to have a header.'.repeat(9),
  );
  const { checks } = (await json(['doctor'])).receipt;
  expect(checks.filter(({ name }) => name === 'store' || name === 'settings')).toMatchObject([
    { status: 'problem', detail: expect.stringContaining('damaged') },
    { status: 'problem', detail: expect.stringContaining('providres') },
  ]);
});

test("the user's own copy of an agent is used, with a warning if it is not the tested release", async () => {
  const team = await createTeam({ repository: false });
  team.saveSettings({ providers: { opencode: { profile: 'opencode', env: team.stage.provider.env } } });
  const env = await barePath(team);
  const program = team.write('../copy/agent.mjs', `#!${process.execPath}\n${puppet}`);
  await team.launch('sh', ['-c', 'chmod +x "$0" && ln -s "$0" "$1/opencode"', program, env.PATH]);

  team.write('../copy/package.json', { name: npm.name, version: '0.0.1' });
  const { receipt, stderr } = await team.json(['providers', 'add', 'opencode'], { env });
  expect([receipt.provider.command[0], stderr]).toEqual([
    path.join(env.PATH, 'opencode'),
    expect.stringContaining('runs 0.0.1 of'),
  ]);
  team.stage.models.push('m5');
  team.write(program, `#!${process.execPath}\n${puppet}// An upgrade.`);
  expect((await team.ok(['providers', 'list'], { env })).providers[0].models.at(-1).id).toBe('m5');

  team.write('../copy/package.json', npm);
  const { checks } = (await team.json(['doctor'], { env })).receipt;
  expect(checks.filter(({ provider }) => provider).map(({ name, status }) => `${name} ${status}`)).toEqual([
    'program ok',
    'login problem',
    'models ok',
  ]);
});
