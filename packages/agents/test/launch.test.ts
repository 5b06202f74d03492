import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { hasSandbox } from '../../../tools/testing/sandbox.ts';
import { agentWith, failureOf, inspect, open, runTurn, sandboxFor } from './harness.ts';

afterEach(() => vi.unstubAllEnvs());

test('the agent sees the allow-list, its own variables and nothing else', async () => {
  vi.stubEnv('UNRELATED_SECRET', 'dummy');
  vi.stubEnv('CLAUDECODE', '1');
  vi.stubEnv('MY_KEY', 'dummy-key');
  const agent = agentWith();
  agent.provider.passEnv = ['MY_KEY', 'NOT_SET'];
  Object.assign(agent.provider.env, { COLOUR: 'blue', FARERO_ROLE: 'forged' });
  const { env } = await inspect(agent, { env: { FARERO_ROLE: 'panel/lead' } });
  expect(env).toMatchObject({
    PATH: process.env.PATH,
    MY_KEY: 'dummy-key',
    COLOUR: 'blue',
    FARERO_ROLE: 'panel/lead',
  });
  expect(['UNRELATED_SECRET', 'CLAUDECODE', 'NOT_SET'].filter((name) => name in env)).toEqual([]);
});

test('the agent has a temporary folder of its own, which goes with it', async () => {
  const { env, conversation } = await inspect(agentWith());
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  await conversation.close();
  expect(existsSync(env.TMPDIR)).toBe(false);
});

test('an agent that is not installed is named', async () => {
  const agent = agentWith();
  agent.provider.command = [path.join(agent.cwd, 'missing')];
  const failure = await failureOf(open(agent));
  expect(failure).toMatchObject({ kind: 'crashed', message: expect.stringMatching(/fixture.*missing/) });
});

test.runIf(hasSandbox)(
  'a confined agent starts from a hidden folder, and writes only to its own space',
  async () => {
    const agent = agentWith({
      prompt: async (_, { fs, say }) => {
        const files = [`${process.env.TMPDIR}/note`, 'note'];
        const writes = await Promise.allSettled(files.map((file) => fs.promises.writeFile(file, '')));
        say(writes.map(({ status }) => status).join());
      },
    });
    const sandbox = sandboxFor(agent, { hidden: [path.dirname(agent.cwd)] });
    const { message, conversation } = await runTurn(agent, { sandbox });
    expect(message).toBe('fulfilled,rejected');
    await conversation.close();
    expect([readdirSync(agent.cwd), existsSync(agent.scratchDir)]).toEqual([[], false]);
  },
);

test.runIf(hasSandbox)(
  "it can read a file that its provider's variable names, and nothing beside it",
  async () => {
    const agent = agentWith({
      prompt: (_, { fs, say }) => {
        const { SETTINGS, FOLDER } = process.env;
        say([SETTINGS, `${FOLDER}/other`, `${FOLDER}/linked`].map((file) => fs.existsSync(file)).join());
      },
    });
    const folder = emptyFolder();
    for (const name of ['settings', 'other', 'linked']) writeFileSync(path.join(folder, name), '');
    const link = path.join(agent.cwd, 'link');
    symlinkSync(path.join(folder, 'linked'), link);
    Object.assign(agent.provider.env, {
      SETTINGS: path.join(folder, 'settings'),
      FOLDER: folder,
      IN_CHECKOUT: link,
    });
    expect((await runTurn(agent, { sandbox: sandboxFor(agent) })).message).toBe('true,false,false');
  },
);
