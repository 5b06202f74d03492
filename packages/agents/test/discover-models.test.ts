import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { discoverModels } from '../src/index.ts';
import { agentWith, isRunning } from './harness.ts';

test('lists each model with its own efforts and fast, and leaves no process', async () => {
  const agent = agentWith();
  expect(await discoverModels(agent)).toEqual([
    { id: 'small', efforts: [], fast: false, isDefault: true },
    { id: 'large', efforts: ['low', 'high'], fast: true },
  ]);
  expect(isRunning(agent)).toBe(false);
});

test('reads the older list, leaving out a model that the agent refuses', async () => {
  const agent = agentWith({
    new: () => ({ sessionId: 's1', models: { availableModels: [{ modelId: 'a' }, { modelId: 'b' }] } }),
    set_model: ({ modelId }) => (modelId === 'a' ? Promise.reject({ code: -32602, message: 'No' }) : {}),
  });
  expect(await discoverModels(agent)).toMatchObject([{ id: 'b' }]);
});

test.each([
  ['provider-no-models', { new: () => ({ sessionId: 's1' }) }, 'no choice of model'],
  ['provider-login', { new: () => Promise.reject({ code: -32000, message: 'Log in' }) }, 'Log in'],
  ['provider-failed', { new: () => console.error('bad flag') ?? process.exit(2) }, 'bad flag'],
])('fails with %s and the next step', async (code, handlers, words) => {
  await expect(discoverModels(agentWith(handlers))).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
    hint: expect.stringContaining('providers.fixture.'),
  });
});

test.each(['error', 'log'])("a key in the agent's console.%s is masked", async (method) => {
  const agent = agentWith(
    { new: (_, { data }) => console[data]('Bad key', process.env.MY_KEY) ?? process.exit(2) },
    method,
  );
  agent.provider.env.MY_KEY = 'dummy-key-1234';
  await expect(discoverModels(agent)).rejects.toThrow('Bad key [MY_KEY]');
});

test('gives up on a silent agent at the deadline', async () => {
  const agent = agentWith({ initialize: (_, { never }) => never() });
  await expect(discoverModels({ ...agent, timeoutMs: 100 })).rejects.toThrow('took over 0.1 s');
});

test("an abort rejects with the signal's reason", async () => {
  const abort = new AbortController();
  const agent = agentWith({ new: (_, { fs, never }) => fs.writeFileSync('hanging', '') ?? never() });
  const pending = discoverModels({ ...agent, signal: abort.signal });
  await expect.poll(() => existsSync(path.join(agent.cwd, 'hanging'))).toBe(true);
  abort.abort(new Error('Interrupted.'));
  await expect(pending).rejects.toBe(abort.signal.reason);
  expect(isRunning(agent)).toBe(false);
});
