import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { agentWith, failureOf, isRunning, open, runTurn } from './harness.ts';

const reason = new Error('Out of time.');

test('closing cancels the turn, and counts what it used', async () => {
  const agent = agentWith({
    prompt: (_, agent) => {
      agent.say('Working.');
      return new Promise((resolve) => (agent.endTurn = resolve));
    },
    cancel: (_, { endTurn }) =>
      endTurn({ stopReason: 'cancelled', usage: { inputTokens: 5, outputTokens: 1 } }),
  });
  const { conversation, nextActivity, usage, entries } = await open(agent);
  const failure = failureOf(conversation.prompt('Go.'));
  await nextActivity();
  await Promise.all([conversation.close(), conversation.close()]);
  expect(await failure).toEqual({ kind: 'rejected', message: 'The conversation was closed.' });
  expect(usage).toMatchObject([{ inputTokens: 5 }]);
  expect(entries).toContainEqual({ type: 'message', text: 'Working.' });
});

test('aborting ends an agent that ignores the cancel and SIGTERM, with its child', async () => {
  const agent = agentWith({
    prompt: (_, { spawn, fs, say, never }) => {
      process.on('SIGTERM', () => {});
      const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true });
      fs.writeFileSync('child', String(child.pid));
      say('Working.');
      return never();
    },
  });
  const abort = new AbortController();
  const { conversation, nextActivity } = await open(agent, { signal: abort.signal });
  const turn = conversation.prompt('Go.');
  await nextActivity();
  expect([isRunning(agent), isRunning(agent, 'child')]).toEqual([true, true]);
  abort.abort(reason);
  await expect(turn).rejects.toBe(reason);
  await conversation.close();
  expect(isRunning(agent)).toBe(false);
  await expect.poll(() => isRunning(agent, 'child')).toBe(false);
});

test.each(['initialize', 'load'])('aborting ends an agent that never answers %s', async (method) => {
  const hang = (_, { fs, never }) => fs.writeFileSync('hanging', '') ?? never();
  const agent = agentWith({ [method]: hang }, { capabilities: { loadSession: true } });
  const abort = new AbortController();
  const opening = open(agent, { signal: abort.signal, resume: 's1' });
  await expect.poll(() => existsSync(path.join(agent.cwd, 'hanging'))).toBe(true);
  abort.abort(reason);
  await expect(opening).rejects.toBe(reason);
  expect(isRunning(agent)).toBe(false);
});

test('an aborted signal starts nothing', async () => {
  const agent = agentWith();
  await expect(open(agent, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  expect(existsSync(agent.stateDir)).toBe(false);
});

test('closing ends an agent that finishes but never exits', async () => {
  const agent = agentWith({ prompt: (_, { never }) => void never() });
  const { conversation } = await runTurn(agent);
  await conversation.close();
  expect(isRunning(agent)).toBe(false);
  expect(await failureOf(conversation.prompt('More.'))).toMatchObject({ kind: 'rejected' });
});

test('closing withdraws a permission request that nobody has answered', async () => {
  const agent = agentWith({ prompt: async (_, { ask, say }) => void say(await ask({ toolCallId: 'a' })) });
  const onPermission = () => new Promise(() => void conversation.close());
  const { conversation, entries } = await open(agent, { onPermission });
  await failureOf(conversation.prompt('Go.'));
  expect(entries).toContainEqual({ type: 'message', text: 'cancelled' });
});
