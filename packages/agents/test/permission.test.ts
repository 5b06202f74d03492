import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { agentWith, runTurn } from './harness.ts';

/** Announces a call if `announced` is given, asks about `call`, and reports the option chosen. */
const asking = (call, announced, kinds) =>
  agentWith(
    {
      prompt: async (_, { data, update, ask, say }) => {
        if (data.announced) update({ sessionUpdate: 'tool_call', toolCallId: 'a', ...data.announced });
        say(await ask({ toolCallId: 'a', ...data.call }, data.kinds));
      },
    },
    { call, announced, kinds },
  );

const title = 'mcp__farero__delegate_task';
const rawInput = { role: 'reviewer', prompt: 'Look.' };

test.each([
  [{ title, kind: 'other', rawInput }],
  [{ title: 'Delegate', name: title }],
  [{ title: 'delegate_task (farero MCP Server)', kind: 'other' }],
  [{ title: 'farero_plugin_prepare', rawInput: { handle: 'h', command: 'scan', input: {} } }],
  [{}, { title, rawInput }],
])("the engine's own tool is granted unasked: %j %j", async (call, announced) => {
  const onPermission = vi.fn(() => false);
  expect((await runTurn(asking(call, announced), { onPermission })).message).toBe('allow_once');
  expect(onPermission).not.toHaveBeenCalled();
});

test.each([
  [{ title: 'farero_notes__add', rawInput: { text: 'x' } }, 'allow_once'],
  [{ title: 'farero_notes__add', rawInput: { file_path: 'note' } }, 'reject_once'],
  [{ title: 'farero_notes__add', kind: 'execute', rawInput: { text: 'x' } }, 'reject_once'],
  [{ title: 'farero_notes__drop', rawInput: { text: 'x' } }, 'reject_once'],
])("a relayed tool is granted on the same terms as the engine's own: %j", async (call, answer) => {
  const relayed = [{ name: 'notes__add', inputSchema: { properties: { text: {} } } }];
  expect((await runTurn(asking(call), { relayed, onPermission: () => false })).message).toBe(answer);
});

test.each([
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
])("an engine tool's title with %s is asked about", async (_, call, announced) => {
  const onPermission = vi.fn(() => false);
  expect((await runTurn(asking(call, announced), { onPermission })).message).toBe('reject_once');
  expect(onPermission).toHaveBeenCalledOnce();
});

test('a request with only an id is filled in from its call, and goes on record', async () => {
  const content = [{ type: 'diff', path: '../b', newText: '' }];
  const agent = asking(
    {},
    { title: 'Edit', kind: 'edit', locations: [{ path: 'a' }], content, rawInput: { n: 1 } },
  );
  const onPermission = vi.fn(async () => true);
  const { message, entries } = await runTurn(agent, { onPermission });
  const paths = [path.join(agent.cwd, 'a'), path.join(agent.cwd, '../b')];
  expect(onPermission).toHaveBeenCalledWith(
    { title: 'Edit', kind: 'edit', paths, input: { n: 1 } },
    expect.any(String),
  );
  expect(message).toBe('allow_once');
  expect(entries).toContainEqual({ type: 'permission', title: 'Edit', kind: 'edit', granted: true });
});

test.each([
  [true, ['allow_always', 'reject_once'], 'reject_once'],
  [false, ['allow_once', 'reject_always'], 'reject_always'],
  [false, ['allow_once'], 'cancelled'],
])('deciding %s among %j gives %s', async (granted, kinds, chosen) => {
  const agent = asking({ title: 'ls', kind: 'execute' }, undefined, kinds);
  expect((await runTurn(agent, { onPermission: () => granted })).message).toBe(chosen);
});

test('a failure to decide fails the turn', async () => {
  const error = new Error('The store is gone.');
  await expect(runTurn(asking({}), { onPermission: () => Promise.reject(error) })).rejects.toBe(error);
});
