import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { agentWith, open, runTurn } from './harness.ts';

/** One agent for many turns. In each it announces a call if told to, asks about `call`, and reports the option chosen. */
async function asker(overrides) {
  const agent = agentWith({
    prompt: async ({ prompt }, { update, ask, say }) => {
      const { call, announced, kinds } = JSON.parse(prompt[0].text);
      if (announced) update({ sessionUpdate: 'tool_call', toolCallId: 'a', ...announced });
      say(await ask({ toolCallId: 'a', ...call }, kinds));
    },
  });
  const { conversation, entries } = await open(agent, overrides);
  const ask = async (call, announced?, kinds?) =>
    (await conversation.prompt(JSON.stringify({ call, announced, kinds }))).message;
  return { ask, entries, cwd: agent.cwd };
}

const title = 'mcp__farero__delegate_task';
const rawInput = { role: 'reviewer', prompt: 'Look.' };

test("the engine's own tool is granted unasked", async () => {
  const onPermission = vi.fn(() => false);
  const { ask } = await asker({ onPermission });
  const cases = [
    [{ title, kind: 'other', rawInput }],
    [{ title: 'Delegate', name: title }],
    [{ title: 'delegate_task (farero MCP Server)', kind: 'other' }],
    [{ title: 'farero_plugin_prepare', rawInput: { handle: 'h', command: 'scan', input: {} } }],
    [{}, { title, rawInput }],
  ];
  for (const [call, announced] of cases)
    expect.soft(await ask(call, announced), JSON.stringify(call)).toBe('allow_once');
  expect(onPermission).not.toHaveBeenCalled();
});

test("a relayed tool is granted on the same terms as the engine's own", async () => {
  const relayed = [{ name: 'notes__add', inputSchema: { properties: { text: {} } } }];
  const { ask } = await asker({ relayed, onPermission: () => false });
  const cases = [
    [{ title: 'farero_notes__add', rawInput: { text: 'x' } }, 'allow_once'],
    [{ title: 'farero_notes__add', rawInput: { file_path: 'note' } }, 'reject_once'],
    [{ title: 'farero_notes__add', kind: 'execute', rawInput: { text: 'x' } }, 'reject_once'],
    [{ title: 'farero_notes__drop', rawInput: { text: 'x' } }, 'reject_once'],
  ];
  for (const [call, answer] of cases) expect.soft(await ask(call), JSON.stringify(call)).toBe(answer);
});

test("an engine tool's title is asked about when the rest of the call does not bear it out", async () => {
  const onPermission = vi.fn(() => false);
  const { ask } = await asker({ onPermission });
  const cases = [
    ['a command', { title, kind: 'execute', rawInput }],
    ['an edit', { title, kind: 'edit' }],
    ['a command with no kind', { title, rawInput: { command: 'touch note' } }],
    ['a command as text', { title, kind: 'other', rawInput: 'touch note' }],
    [
      'a command named like an argument',
      { title: 'farero_plugin_prepare', rawInput: { command: 'touch note' } },
    ],
    ['a write with no kind', { title, kind: 'other', rawInput: { file_path: 'note', content: '' } }],
    ['a diff', { title, kind: 'other', content: [{ type: 'diff', path: 'note', newText: '' }] }],
    ['a terminal', { title, kind: 'other', content: [{ type: 'terminal', terminalId: 't' }] }],
    ['a location', { title, kind: 'other', locations: [{ path: 'note' }] }],
    ['a call announced as a command', { title, kind: 'other' }, { title: 'touch note', kind: 'execute' }],
    ["another tool's name", { title, name: 'Bash', kind: 'other' }],
    ['a longer title', { title: `${title}; touch note`, kind: 'other' }],
    ['another server', { title: 'mcp__farero__x__delegate_task', kind: 'other', rawInput }],
    ['nothing else', { title }],
  ];
  for (const [what, call, announced] of cases) {
    onPermission.mockClear();
    expect.soft(await ask(call, announced), what).toBe('reject_once');
    expect.soft(onPermission, what).toHaveBeenCalledOnce();
  }
});

test('a request with only an id is filled in from its call, and goes on record', async () => {
  const content = [{ type: 'diff', path: '../b', newText: '' }];
  const onPermission = vi.fn(async () => true);
  const { ask, entries, cwd } = await asker({ onPermission });
  const announced = { title: 'Edit', kind: 'edit', locations: [{ path: 'a' }], content, rawInput: { n: 1 } };
  expect(await ask({}, announced)).toBe('allow_once');
  const paths = [path.join(cwd, 'a'), path.join(cwd, '../b')];
  expect(onPermission).toHaveBeenCalledWith(
    { title: 'Edit', kind: 'edit', paths, input: { n: 1 } },
    expect.any(String),
  );
  expect(entries).toContainEqual({ type: 'permission', title: 'Edit', kind: 'edit', granted: true });
});

test.each([
  [true, ['allow_always', 'reject_once'], 'reject_once'],
  [false, ['allow_once', 'reject_always'], 'reject_always'],
  [false, ['allow_once'], 'cancelled'],
])('deciding %s among %j gives %s', async (granted, kinds, chosen) => {
  const { ask } = await asker({ onPermission: () => granted });
  expect(await ask({ title: 'ls', kind: 'execute' }, undefined, kinds)).toBe(chosen);
});

test('a failure to decide fails the turn', async () => {
  const error = new Error('The store is gone.');
  const { ask } = await asker({ onPermission: () => Promise.reject(error) });
  await expect(ask({})).rejects.toBe(error);
});

test('an agent that ends its turn at a refusal, with no word, is told to carry on', async () => {
  const agent = agentWith({
    prompt: async ({ prompt }, { ask, say }) => {
      if (prompt[0].text === 'Go.') await ask({ toolCallId: 'a', kind: 'edit' });
      else say(prompt[0].text);
    },
  });
  expect(await runTurn(agent)).toMatchObject({
    message: expect.stringContaining('carry on'),
    unfinished: false,
  });
});

test("a tool's name is also read from `_meta`, for an agent that titles a call with its arguments", async () => {
  const agent = agentWith({
    prompt: async (_, { ask, say }) => {
      const call = (toolName) =>
        ask({ toolCallId: toolName, title: '{}', kind: 'other', rawInput: {}, _meta: { toolName } });
      say(`${await call('mcp__farero__list_roles')} ${await call('mcp__other__list_roles')}`);
    },
  });
  expect((await runTurn(agent)).message).toBe('allow_once reject_once');
});

test.each([
  ['end_turn', { unfinished: true }],
  ['cancelled', { kind: 'rejected' }],
])(
  'an agent that only ever repeats a refused call, and stops with %s, is given up',
  async (stopReason, outcome) => {
    const agent = agentWith(
      { prompt: (_, { ask, data }) => ask({ toolCallId: 'a', kind: 'edit' }).then(() => data) },
      { stopReason },
    );
    const { conversation, entries } = await open(agent);
    expect(await conversation.prompt('Go.').catch((error) => error.failure)).toMatchObject(outcome);
    expect(entries.filter(({ type }) => type === 'prompt')).toHaveLength(11);
  },
);
