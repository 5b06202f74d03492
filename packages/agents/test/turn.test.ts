import { expect, test } from 'vitest';
import { agentWith, failureOf, inspect, open, runTurn } from './harness.ts';

test('the message is the last one, and the transcript has the rest in order', async () => {
  const agent = agentWith({
    prompt: (_, { say, update }) => {
      update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'Hm.' } });
      say('Let me ');
      say('look.');
      update({
        sessionUpdate: 'tool_call',
        toolCallId: 'a',
        title: 'ls',
        kind: 'execute',
        rawInput: { n: 1 },
      });
      update({ sessionUpdate: 'tool_call', toolCallId: 'b', title: 'watch' });
      update({
        sessionUpdate: 'tool_call_update',
        toolCallId: 'a',
        status: 'completed',
        rawOutput: 'x'.repeat(9000),
      });
      say('All ');
      update({ sessionUpdate: 'tool_call_update', toolCallId: 'b', status: 'in_progress' });
      update({ sessionUpdate: 'tool_call_update', toolCallId: 'a', status: 'completed' });
      update({ sessionUpdate: 'a_kind_from_the_future' });
      update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'Aside.' } }, 'another');
      say('good.');
    },
  });
  const { message, entries } = await runTurn(agent);
  expect(message).toBe('All good.');
  expect(entries).toEqual([
    { type: 'prompt', text: 'Go.' },
    { type: 'thought', text: 'Hm.' },
    { type: 'message', text: 'Let me look.' },
    {
      type: 'tool',
      title: 'ls',
      kind: 'execute',
      status: 'completed',
      input: '{"n":1}',
      output: `${'x'.repeat(4000)}…`,
    },
    { type: 'tool', title: 'watch', kind: 'other', status: 'in_progress' },
    { type: 'message', text: 'All good.' },
  ]);
});

test('output that comes in pieces is joined and bounded, and a call is announced once while it runs', async () => {
  const agent = agentWith({
    prompt: (_, { update }) => {
      update({ sessionUpdate: 'tool_call', toolCallId: 'a', title: 'npm test', status: 'in_progress' });
      const next = { sessionUpdate: 'tool_call_update', toolCallId: 'a' };
      for (let piece = 0; piece < 3000; piece++)
        update({ ...next, _meta: { terminal_output_delta: { data: 'ok\n' } } });
      update({ ...next, status: 'completed' });
    },
  });
  const calls = [];
  const { entries } = await runTurn(agent, { onCall: (id, call) => calls.push([id, call?.title]) });
  expect(entries.at(-1).output).toBe(`${'ok\n'.repeat(1333)}o…`);
  expect(calls).toEqual([
    ['a', 'npm test'],
    ['a', undefined],
  ]);
});

test('an empty turn does not repeat the turn before', async () => {
  const agent = agentWith({
    prompt: ({ prompt }, { say }) => void (prompt[0].text === 'Go.' && say('First.')),
  });
  const { conversation, message } = await runTurn(agent);
  expect([message, await conversation.prompt('Again.')]).toEqual([
    'First.',
    { message: '', unfinished: false },
  ]);
});

test('a long message arrives whole, from many chunks and from one', async () => {
  const agent = agentWith({
    prompt: (_, { say }) => {
      for (let chunk = 0; chunk < 50_000; chunk++) say('é');
      say('🦉'.repeat(2_000_000));
    },
  });
  expect((await runTurn(agent)).message === 'é'.repeat(50_000) + '🦉'.repeat(2_000_000)).toBe(true);
});

test.each([
  ['refusal', 'refusal'],
  ['max_tokens', 'cut-off'],
  ['max_turn_requests', 'cut-off'],
  ['cancelled', 'rejected'],
  ['novel', 'rejected'],
])('the stop reason %s fails as %s, but its tokens count', async (stopReason, kind) => {
  const result = { stopReason, usage: { inputTokens: 5, outputTokens: 2 } };
  const { conversation, usage } = await open(agentWith({ prompt: (_, { data }) => data }, result));
  const failure = await failureOf(conversation.prompt('Go.'));
  expect(failure).toEqual({ kind, message: `The agent's turn ended early: ${stopReason}.` });
  expect(usage).toMatchObject([{ inputTokens: 5, outputTokens: 2 }]);
});

test('cached and thought tokens count, and a cost not given stays unknown', async () => {
  const tokens = {
    inputTokens: 10,
    cachedReadTokens: 100,
    cachedWriteTokens: 1,
    outputTokens: 3,
    thoughtTokens: 4,
  };
  const { usage } = await runTurn(agentWith({ prompt: (_, { data }) => data }, { usage: tokens }));
  expect(usage).toEqual([
    {
      inputTokens: 111,
      cachedReadTokens: 100,
      cachedWriteTokens: 1,
      outputTokens: 7,
      cost: null,
      costSource: 'unknown',
    },
  ]);
});

test('tokens that make no sense are unknown, and the turn stands', async () => {
  const { usage } = await runTurn(
    agentWith({ prompt: () => ({ usage: { inputTokens: -1, outputTokens: 2 } }) }),
  );
  expect(usage).toEqual([]);
});

const resumedUsage = { inputTokens: null, outputTokens: null, cost: 2, costSource: 'reported' };
const dollars = (...amounts) => amounts.map((amount) => ({ amount, currency: 'USD' }));
test.each([
  ['a running total', {}, dollars(0.5, 2), [0.5, 1.5]],
  ['a total of zero', {}, dollars(0, 0), [0]],
  ['one low reading', {}, dollars(5, 0, 5.5, 0.25, 6), [5, 0.5, 0.5]],
  ['a total that starts again', {}, dollars(5, 0, 1, 1.5), [5, 1, 0.5]],
  ['a resumed total that is zero at first', { resume: 's1', resumedUsage }, dollars(0, 3), [1]],
  ['other units and nonsense', {}, [{ amount: 9, currency: 'credits' }, null, ...dollars(-1)], []],
  ['a resumed total that goes on', { resume: 's1', resumedUsage }, dollars(3), [1]],
  ['a resumed total that starts again', { resume: 's1', resumedUsage }, dollars(0.5), [0.5]],
  ['a new session in place of the resumed one', { resumedUsage }, dollars(3), [3]],
])('cost is given in increments: %s', async (_, options, costs, increments) => {
  const agent = agentWith(
    {
      prompt: (_, { data, update }) =>
        data.costs.forEach((cost) => update({ sessionUpdate: 'usage_update', cost })),
    },
    { costs, capabilities: { loadSession: true } },
  );
  const { usage } = await runTurn(agent, options);
  expect(usage).toEqual(
    increments.map((cost) => ({ inputTokens: null, outputTokens: null, cost, costSource: 'reported' })),
  );
});

test('each protocol message is activity, and logs and blank lines are not', async () => {
  let activity = 0;
  const agent = agentWith({
    prompt: (_, { say }) => {
      console.error('a log line');
      console.log('\r');
      say('One.');
    },
  });
  const { conversation, entries } = await open(agent, { onActivity: () => activity++ });
  activity = 0;
  await conversation.prompt('Go.');
  await conversation.close();
  expect(activity).toBe(2);
  expect(entries.filter(({ type }) => type === 'stderr')).toEqual([{ type: 'stderr', text: 'a log line\n' }]);
});

test("a listener's own error fails the turn as itself", async () => {
  const full = new Error('The disk is full.');
  const agent = agentWith({
    prompt: (_, { update }) =>
      void update({ sessionUpdate: 'tool_call', toolCallId: 'a', status: 'completed' }),
  });
  const onEntry = ({ type }) => {
    if (type === 'tool') throw full;
  };
  await expect(runTurn(agent, { onEntry })).rejects.toBe(full);
});

test.each(['/init the project', ' $HOME is unset'])(
  'the prompt "%s" is not sent as a command',
  async (text) => {
    const { paramsOf } = await inspect(agentWith(), { instructions: '' }, text);
    expect(paramsOf('session/prompt')[0].prompt).toEqual([{ type: 'text', text: `Your task:\n\n${text}` }]);
  },
);
