import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { KNOWN_AGENTS } from '@farero/agents';
import { expect, test } from 'vitest';
import { listen } from '../../../../tools/testing/listen.ts';
import { barePath } from '../support/bare-path.ts';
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
  const { url } = await listen((request, response) => {
    if (empty) return response.writeHead(404).end('{}');
    if (request.url.endsWith('.tgz')) return response.end(tarball);
    const dist = { tarball: `${url}/agent.tgz`, shasum: createHash('sha1').update(tarball).digest('hex') };
    response.end(JSON.stringify({ name: npm.name, versions: { [npm.version]: { ...manifest, dist } } }));
  });
  return { npm_config_registry: url };
}

test('adding a known agent installs its pinned release under the home folder, once', async () => {
  const team = await createTeam({ repository: false });
  team.saveSettings({ providers: { opencode: { profile: 'opencode', ...team.stage.connection } } });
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
