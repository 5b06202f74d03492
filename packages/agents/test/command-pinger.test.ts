import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { agentWith, open } from './harness.ts';

const IDLE_MS = 4000;
const COMMAND = { sessionUpdate: 'tool_call', toolCallId: 'c', kind: 'execute', status: 'in_progress' };

/** An agent that sends `updates` and then goes silent, on a clock that the test moves. */
async function silentAfter(...updates) {
  const agent = agentWith(
    {
      prompt: (_, { data, update, never }) => {
        for (const sent of data.updates) update(sent);
        update({ sessionUpdate: 'notice', title: 'Sent.' });
        return never();
      },
      '"_farero/ping"': () => Promise.reject({ code: -32601, message: 'Method not found' }),
    },
    { updates },
  );
  const { conversation, entries, nextActivity } = await open(agent, { idleTimeoutMs: IDLE_MS });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  conversation.prompt('Go.').catch(() => {});
  while (!entries.some(({ text }) => text === 'Sent.')) await nextActivity();
  return { conversation, nextActivity };
}

test('an agent that waits for its command is heard from, but for a bounded time', async () => {
  const { nextActivity } = await silentAfter(COMMAND);
  for (let passed = 0; passed < 7 * IDLE_MS; passed += IDLE_MS / 4) {
    vi.advanceTimersByTime(IDLE_MS / 4);
    await nextActivity();
    await setImmediate();
  }
  vi.advanceTimersByTime(IDLE_MS / 4);
  expect(vi.getTimerCount()).toBe(0);
});

test.each([
  ['its command has ended', [COMMAND, { ...COMMAND, sessionUpdate: 'tool_call_update', status: 'failed' }]],
  [
    'it has spoken since',
    [COMMAND, { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Hm.' } }],
  ],
  ['its call is no command', [{ ...COMMAND, kind: 'read' }]],
])('a silent agent is not pinged when %s', async (_, updates) => {
  await silentAfter(...updates);
  expect(vi.getTimerCount()).toBe(0);
});

test('the pings end with the conversation', async () => {
  const { conversation } = await silentAfter(COMMAND);
  expect(vi.getTimerCount()).toBe(1);
  await conversation.close();
  expect(vi.getTimerCount()).toBe(0);
});
