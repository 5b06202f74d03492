import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserEnvironment } from '@farero/sandbox';
import { expect, test, vi } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { hasSandbox } from '../../../tools/testing/sandbox.ts';
import { keyFromCommand } from '../src/keys/key-command.ts';
import { Secrets } from '../src/keys/secrets.ts';
import { launch } from '../src/launch.ts';
import { agentWith, optionsFor, sandboxFor } from './harness.ts';

function script(folder, name, body) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path.join(folder, name);
}

test.runIf(hasSandbox).each([
  ['outside the checkout', '../program', '../program', true],
  ['in the checkout', 'node_modules/.bin', '../program', false],
  ['that starts a Codex in the checkout', '../program', 'node_modules/.bin', false],
])('whether an adapter %s renews a login', async (_place, folder, ofCodex, renews) => {
  const agent = agentWith();
  const { HOME } = agent.provider.env;
  const mark = path.join(HOME, 'renewed');
  mkdirSync(path.join(HOME, '.codex'));
  writeFileSync(path.join(HOME, '.codex/auth.json'), JSON.stringify({ tokens: { access_token: 'expired' } }));
  const program = script(path.join(agent.cwd, folder), 'agent', `[ "$1" != cli ] || echo >'${mark}'`);
  Object.assign(agent.provider, { profile: 'codex', command: [program] });
  agent.provider.env.CODEX_PATH = script(path.join(agent.cwd, ofCodex), 'codex', '');

  const options = optionsFor(agent, { sandbox: sandboxFor(agent) });
  const running = (await launch(options, options)).agent;
  expect((await running.exited).code).toBe(0);
  await running.stop();
  expect(existsSync(mark)).toBe(renews);
});

test('two runs that find one login due renew it once', async () => {
  const folder = emptyFolder();
  const file = path.join(folder, 'auth.json');
  // The renewal ends only when both runs have found the login due.
  const body = `echo >>"$1.calls"; until [ -e "$1.0" ] && [ -e "$1.1" ]; do sleep 0.01; done; echo >"$1"`;
  const program = script(folder, 'agent', body);
  const renewFrom = async (index) => {
    // Each copy of the module stands for a process of its own.
    vi.resetModules();
    const { renewIfDue } = await import('../src/renewal.ts');
    const syncCopy = async () => {
      const expiry = existsSync(file) ? Infinity : 0;
      writeFileSync(`${file}.${index}`, '');
      return expiry;
    };
    return () =>
      renewIfDue([program], { file, syncCopy, args: [file], env: () => ({ PATH: process.env.PATH }) });
  };
  const runs = [await renewFrom(0), await renewFrom(1)];
  expect(await Promise.all(runs.map((renew) => renew()))).toEqual([false, false]);
  expect(readFileSync(`${file}.calls`, 'utf8')).toBe('\n');
});

test("a key's command finds no program in the checkout, once that has a sandbox", async () => {
  const [checkout, bin] = [emptyFolder(), emptyFolder()];
  script(path.join(checkout, 'bin'), 'vault', 'echo planted');
  script(bin, 'vault', 'echo dummy-key');
  const env = { PATH: `${checkout}/bin:${bin}` };
  const command = { name: 'helper', lifetimeMs: 0, command: '/bin/sh', args: ['-c', 'vault'], cwd: '/', env };
  const key = keyFromCommand(command, { secrets: new Secrets(), onExit: () => {} });
  expect(await key.read()).toBe('planted');
  expect(new UserEnvironment(checkout, env).checkout).toBe(checkout);
  expect(await key.read()).toBe('dummy-key');
});
