import { expect, onTestFinished, test } from 'vitest';
import { limits } from '../src/limits.ts';
import { agentWith, failureOf, isRunning, open, runTurn } from './harness.ts';

/** The benchmark reaches the real limits, which takes seconds each. */
function lower(limit, max) {
  const usual = { ...limit };
  limit.max = max;
  onTestFinished(() => void Object.assign(limit, usual));
}

const SIZE = 2 ** 20;
const COUNT = 50;

/** Each function sends one piece, over and over. */
test.each([
  ['one line', limits.line, SIZE, ({ text }) => process.stdout.write(text)],
  ['messages', limits.turnText, SIZE, ({ say, text }) => say(text)],
  ['standard error', limits.stderr, SIZE, ({ text }) => process.stderr.write(text)],
  [
    "one call's output",
    limits.output,
    SIZE,
    ({ update, text }) => update({ sessionUpdate: 'tool_call_update', toolCallId: 'c', rawOutput: text }),
  ],
  [
    'tool calls',
    limits.toolCalls,
    COUNT,
    ({ update, id }) => update({ sessionUpdate: 'tool_call', toolCallId: id }),
  ],
  [
    'tool calls that share an id',
    limits.toolCalls,
    COUNT,
    ({ update }) => update({ sessionUpdate: 'tool_call', toolCallId: 'c', status: 'completed' }),
  ],
  [
    'all the fields of unfinished calls, which must each count',
    limits.openCalls,
    100 * 5.5 * 20_000,
    ({ update, id, text }) => {
      const fields = { title: text, name: text, kind: text, status: text, rawInput: text };
      update({ sessionUpdate: 'tool_call', toolCallId: id, ...fields, locations: [{ path: text }] });
    },
  ],
  ['lines that are not ACP', limits.skippedLines, COUNT, () => console.log('A log.')],
  ['requests', limits.requests, COUNT, ({ send, id }) => send({ id, method: 'unknown' })],
  [
    'requests whose answers are not read',
    limits.openRequests,
    SIZE,
    ({ send, id, text }) => process.stdin.pause() && send({ id: id + text, method: 'unknown' }),
  ],
])('too much in %s is a flood', async (_, limit, max, piece) => {
  lower(limit, max);
  const agent = agentWith({
    prompt: `(_, agent) => {
      for (let id = 0; id < 100; id++) (${piece})({ ...agent, id: String(id), text: 'x'.repeat(20_000) });
      return agent.never();
    }`,
  });
  expect(await failureOf(runTurn(agent))).toEqual({
    kind: 'flooded',
    message: `The agent sent more than ${limit.wording}.`,
  });
  expect(isRunning(agent)).toBe(false);
});

test('each turn starts afresh, and a request counts only until its answer is read', async () => {
  lower(limits.output, 40_000);
  lower(limits.requests, 3);
  lower(limits.openRequests, 25_000);
  const agent = agentWith({
    prompt: async (_, { request, say }) => {
      for (let count = 0; count < 3; count++) await request('unknown', { text: 'x'.repeat(10_000) });
      say('Done.');
    },
  });
  const { conversation } = await open(agent);
  for (const text of ['Go.', 'Again.'])
    expect(await conversation.prompt(text)).toEqual({ message: 'Done.', unfinished: false });
});

test("no field of a call's entry is kept at any length", async () => {
  const agent = agentWith({
    prompt: (_, { update }) => {
      const text = 'x'.repeat(100_000);
      const fields = { title: text, kind: text, status: text, rawInput: text, rawOutput: text };
      update({ sessionUpdate: 'tool_call', toolCallId: text, ...fields });
    },
  });
  const { entries } = await runTurn(agent);
  expect(JSON.stringify(entries.find(({ type }) => type === 'tool')).length).toBeLessThan(13_000);
});
