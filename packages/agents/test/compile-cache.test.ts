import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { hasSandbox } from '../../../tools/testing/sandbox.ts';
import { discoverModels } from '../src/index.ts';
import { agentWith, inspect, runTurn, sandboxFor } from './harness.ts';

function withCache(agent) {
  agent.provider.compileCache = path.join(emptyFolder(), 'cache');
  return agent;
}

test.runIf(hasSandbox)(
  'an agent that lists its models fills the cache, and a task can only read it',
  async () => {
    const agent = withCache(
      agentWith({
        initialize: async (_, { fs }) => {
          const file = `${process.env.NODE_COMPILE_CACHE}/by-${process.env.FARERO_TASK ?? 'listing'}`;
          await fs.promises.writeFile(file, 'code').catch(() => {});
          return { protocolVersion: 1 };
        },
        prompt: (_, { fs, say }) =>
          say(fs.readFileSync(`${process.env.NODE_COMPILE_CACHE}/by-listing`, 'utf8')),
      }),
    );
    const sandbox = sandboxFor(agent);
    await discoverModels({ ...agent, sandbox });
    const { message } = await runTurn(agent, { sandbox, env: { FARERO_TASK: 't1' } });
    expect(message).toBe('code');
    expect(readdirSync(agent.provider.compileCache).filter((name) => name.startsWith('by-'))).toEqual([
      'by-listing',
    ]);
  },
);

test.runIf(hasSandbox)(
  "a task gets no cache before one is made, without a sandbox, or in place of the person's",
  async () => {
    const agent = withCache(agentWith());
    const sandbox = sandboxFor(agent);
    async function cacheOf(options) {
      const { env, conversation } = await inspect(agent, options);
      await conversation.close();
      return env.NODE_COMPILE_CACHE;
    }
    expect(await cacheOf({ sandbox })).toBeUndefined();
    await discoverModels({ ...agent, sandbox });
    expect(await cacheOf({ sandbox })).toBe(agent.provider.compileCache);
    expect(await cacheOf({})).toBeUndefined();
    const own = emptyFolder();
    expect(await cacheOf({ sandbox, env: { NODE_COMPILE_CACHE: own } })).toBe(own);
  },
);
