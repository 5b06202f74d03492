import { expect, test } from 'vitest';
import { parseLine } from '../src/acp/parse-line.ts';
import { agentWith, inspect, model, runTurn } from './harness.ts';

test('lines that are not ACP are passed over, and kept in the transcript', async () => {
  const agent = agentWith({
    initialize: () => console.log('Welcome!') ?? { protocolVersion: 1 },
    prompt: (_, { send, say, update }) => {
      console.log('{"level":1}');
      console.log('got {"message":{"jsonrpc":"2.0","id":3,"result":{"stopReason":"refusal"}}}');
      console.log('x'.repeat(100_000));
      send({ id: 99, result: {} });
      update({ sessionUpdate: 'tool_call', title: 'No id' });
      send({ method: 'session/update' });
      process.stdout.write('\uFEFF\u001b]0;title\u0007\u001b[0m');
      say('The report.');
    },
  });
  const { message, unfinished, entries } = await runTurn(agent);
  expect([message, unfinished]).toEqual(['The report.', false]);
  const { text } = entries.find(({ type }) => type === 'stderr');
  expect(text.trim().split('\n')).toEqual([
    '[stdout] Welcome!',
    '[stdout] {"level":1}',
    expect.stringContaining('[stdout] got {'),
    expect.stringMatching(/^\[stdout\] x{500}[^x]*$/),
    expect.stringContaining('"id":99'),
    expect.stringContaining('No id'),
    expect.stringContaining('session/update'),
  ]);
});

test('a message that follows stray output on its line is read', async () => {
  const agent = agentWith({
    prompt: (_, { say }) => {
      say('One. ');
      process.stdout.write('Loading {"a... ');
      say('Two: "}" and \\');
      process.stdout.write('done ');
    },
  });
  const { message, entries } = await runTurn(agent);
  expect(message).toBe('One. Two: "}" and \\');
  expect(entries.find(({ type }) => type === 'stderr').text).toMatch(/Loading \{"a\.\.\. ?\n\[stdout\] done/);
});

test("an agent's log of its own traffic is not read as more messages", async () => {
  const agent = agentWith({
    prompt: (params, { say, send }) => {
      process.stdout.write('got ');
      send({ id: 3, method: 'session/prompt', params });
      for (const prefix of ['sending ', '', '', 'sent ']) {
        process.stdout.write(prefix);
        say('Ha');
      }
    },
  });
  const { message, entries } = await runTurn(agent);
  expect(message).toBe('HaHa');
  expect(entries.find(({ type }) => type === 'stderr').text).toContain('[stdout] got {');
});

test.each([
  '{"method":"session/update","jsonrpc":"2.0","params":{"text":"Tw',
  '{"method":"session/update","params":{"text":"Tw',
  '{"id":3,"jsonrpc":"2.0","result":{"stopReason":"end_turn"}',
  '{"id":{},"jsonrpc":"2.0"}',
  'Loading... {"jsonrpc":"2.0","id":3,"res',
  '{"jsonrpc":"2.0","id":3,"res{"jsonrpc":"2.0","id":4,"result":{}}',
  '{"jsonrpc":"2.0","id":3,"result":{}} done',
])('a broken message fails: %s', (line) => {
  expect(() => parseLine(line)).toThrow('broken message');
});

test.each(['{', '}', '{ ', '\\"', '{"a":', '\u001b]'])(
  'a message is found after a million of %j',
  (piece) => {
    expect(parseLine(`${piece.repeat(1e6)}{"id":1,"jsonrpc":"2.0"}`).message.id).toBe(1);
  },
);

test('a line that is not ACP is no sign of life', async () => {
  const counts = [];
  for (const logs of [0, 5]) {
    let count = 0;
    const agent = agentWith({ prompt: (_, { data }) => console.log('A log.\n'.repeat(data.logs)) }, { logs });
    await runTurn(agent, { onActivity: () => count++ });
    counts.push(count);
  }
  expect(counts[1]).toBe(counts[0]);
});

test('invalid optional fields and entries of an update are left out, and the rest stands', async () => {
  const agent = agentWith({
    prompt: (_, { update, say }) => {
      const output = { type: 'content', content: { type: 'text', text: 'Two lines.' } };
      const call = { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'Read', status: 'completed' };
      update({ ...call, kind: 7, name: {}, locations: [{ line: 3 }, null], content: [7, output] });
      update({ ...call, locations: 'a.js', content: 'text' });
      update({ sessionUpdate: 'notice', title: 'Slow', description: 7 });
      update({ sessionUpdate: 'config_option_update', configOptions: 7 });
      say('Done.', { messageId: 7, _meta: 7 });
      return { usage: { inputTokens: 5, outputTokens: 1, cachedReadTokens: 'many' } };
    },
  });
  const { entries, usage } = await runTurn(agent);
  expect(entries.slice(1)).toEqual([
    { type: 'tool', title: 'Read', kind: 'other', status: 'completed', output: 'Two lines.' },
    { type: 'tool', title: 'Read', kind: 'other', status: 'completed' },
    { type: 'warning', text: 'Slow' },
    { type: 'message', text: 'Done.' },
  ]);
  expect(usage).toMatchObject([{ inputTokens: 5, outputTokens: 1 }]);
});

test('invalid capabilities and options are left out, and the rest stands', async () => {
  const options = [7, { group: 'g', options: [{ value: 7 }, { value: 'large', name: 7 }] }];
  const configOptions = [{ name: 'No id' }, { id: 'model', category: 7, currentValue: 'large', options }];
  const capabilities = {
    loadSession: 'yes',
    mcpCapabilities: { http: true, sse: 7 },
    sessionCapabilities: { systemPrompt: 'no' },
  };
  const agent = agentWith(
    {
      new: (_, { data }) => ({ sessionId: 's1', configOptions: data.configOptions, models: 7, modes: 7 }),
      set_config_option: (_, { data }) => ({ configOptions: data.configOptions }),
    },
    { capabilities, configOptions },
  );
  const { conversation, paramsOf } = await inspect(agent, { ...model('large'), instructions: 'Lead.' });
  expect(conversation.confirmedModel).toBe('large');
  expect(paramsOf('session/new')[0].mcpServers).toMatchObject([{ type: 'http' }]);
  expect(paramsOf('session/prompt')[0].prompt[0].text).toBe('Lead.\n\nGo.');
});

test('a permission is never decided as if a skipped entry named no file', async () => {
  const agent = agentWith({
    prompt: async (_, { ask, say }) => {
      await ask({ toolCallId: 'a', kind: 'edit', locations: [{ path: '/work/a.js' }, '/etc/passwd'] });
      await ask({ toolCallId: 'b', title: 'farero_list_roles', rawInput: {}, locations: '/etc/passwd' });
      say('Both were refused.');
    },
  });
  const asked = [];
  await runTurn(agent, { onPermission: (request) => asked.push(request) < 0 });
  expect(asked).toMatchObject([
    { paths: ['/work/a.js'], mayLackPaths: true },
    { title: 'farero_list_roles', mayLackPaths: true },
  ]);
});
