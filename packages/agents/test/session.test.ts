import { engineVersion } from '@farero/base';
import { expect, test } from 'vitest';
import { agentWith, failureOf, inspect, model, open, runTurn } from './harness.ts';

const instructions = '--help "quoted" $(true) 🦉 \u001b[31m\r\n';
const loads = { capabilities: { loadSession: true } };
const textOf = ({ prompt }) => prompt[0].text;

test('instructions go in the system prompt where the agent has one', async () => {
  const agent = agentWith({}, { capabilities: { sessionCapabilities: { systemPrompt: {} } } });
  const { paramsOf } = await inspect(agent, { instructions });
  const content = [{ type: 'text', text: instructions }];
  expect(paramsOf('session/new')[0].systemPrompt).toEqual({ mode: 'append', content });
  expect(paramsOf('session/prompt').map(textOf)).toEqual(['Go.']);
});

test('else they top the first prompt, and again after 2 MB, which arrives byte for byte', async () => {
  const objective = 'é🦉\n"'.repeat(250_000);
  const { conversation } = await runTurn(agentWith(), { instructions }, objective);
  const { received, argv } = JSON.parse((await conversation.prompt('More.')).message);
  const [first, second] = received.slice(-2).map(({ params }) => textOf(params));
  expect(first === `${instructions}\n\n${objective}`).toBe(true);
  expect(second).toBe(`${instructions}\n\nMore.`);
  expect(received[1].params).not.toHaveProperty('systemPrompt');
  expect(argv).toHaveLength(2);
});

test('an agent that speaks MCP over HTTP gets the URL and a bearer token', async () => {
  const { paramsOf } = await inspect(agentWith({}, { capabilities: { mcpCapabilities: { http: true } } }));
  const headers = [{ name: 'Authorization', value: 'Bearer dummy-token' }];
  expect(paramsOf('session/new')[0].mcpServers).toEqual([
    { type: 'http', name: 'farero', url: 'http://127.0.0.1:1/mcp', headers },
  ]);
});

test('files and terminals are neither advertised nor served', async () => {
  const agent = agentWith({
    prompt: async (_, { request, received, say }) => {
      const write = await request('fs/write_text_file', { path: `${process.cwd()}/note`, content: '' });
      const run = await request('terminal/create', { command: 'true' });
      say(
        JSON.stringify({
          ...received[0].params.clientCapabilities,
          codes: [write.error.code, run.error.code],
        }),
      );
    },
  });
  expect(JSON.parse((await runTurn(agent)).message)).toMatchObject({
    fs: { readTextFile: false, writeTextFile: false },
    terminal: false,
    codes: [-32601, -32601],
  });
});

test('resuming loads the session and applies every setting again', async () => {
  const options = { resume: 's1', instructions, ...model('large', { effort: 'high' }) };
  const { paramsOf, settings, conversation } = await inspect(agentWith({}, loads), options);
  expect(conversation).toMatchObject({ session: 's1', resumed: true, confirmedModel: 'large' });
  expect(paramsOf('session/new')).toEqual([]);
  expect(paramsOf('session/load')).toMatchObject([{ sessionId: 's1', mcpServers: [{ name: 'farero' }] }]);
  expect(settings).toMatchObject({ llm: 'large', thinking: 'high' });
  expect(textOf(paramsOf('session/prompt')[0])).toContain(instructions);
});

test('an agent that can only resume is resumed, and learns who its client is', async () => {
  const capabilities = { sessionCapabilities: { resume: {} } };
  const agent = agentWith({ resume: (_, { config }) => config() }, { capabilities });
  const { paramsOf, settings, conversation } = await inspect(agent, { resume: 's1' });
  expect(conversation).toMatchObject({ session: 's1', resumed: true });
  expect(paramsOf('session/resume')).toMatchObject([{ sessionId: 's1', mcpServers: [{ name: 'farero' }] }]);
  expect([paramsOf('session/new'), settings.llm]).toEqual([[], 'large']);
  expect(paramsOf('initialize')[0].clientInfo).toEqual({ name: 'farero', version: engineVersion });
});

test('replayed history is neither a message, a mismatch nor a cost', async () => {
  const handlers = {
    load: (_, { say, update, config }) => {
      say('An old report.');
      update({ sessionUpdate: 'config_option_update', ...config() });
      update({ sessionUpdate: 'usage_update', cost: { amount: 2, currency: 'USD' } });
      return config();
    },
    prompt: (_, { update }) =>
      void update({ sessionUpdate: 'usage_update', cost: { amount: 3, currency: 'USD' } }),
  };
  const { message, entries, usage } = await runTurn(agentWith(handlers, loads), { resume: 's1' });
  expect(message).toBe('');
  expect(entries).toEqual([{ type: 'prompt', text: 'Go.' }]);
  expect(usage).toMatchObject([{ cost: 1 }]);
});

test.each([
  ['cannot load sessions', {}, {}],
  ['has lost the session', { load: () => Promise.reject({ code: -32002, message: 'Not found' }) }, loads],
  ['dies of loading it', { load: () => process.exit(1) }, loads],
])('an agent that %s starts a new one', async (_, handlers, data) => {
  const { conversation } = await runTurn(agentWith(handlers, data), { resume: 'old' });
  expect(conversation).toMatchObject({ session: 's1', resumed: false, confirmedModel: 'large' });
});

test('a refused login does not give up the session', async () => {
  const agent = agentWith({ load: () => Promise.reject({ code: -32000, message: 'Log in' }) }, loads);
  expect(await failureOf(open(agent, { resume: 's1' }))).toMatchObject({ kind: 'auth' });
});

test.each([
  [
    { modes: { currentModeId: 'auto', availableModes: [{ id: 'auto' }, { id: 'default' }] } },
    [{ modeId: 'default' }],
  ],
  [
    {
      configOptions: [
        { id: 'approval', category: 'mode', currentValue: 'yolo', options: [{ value: 'default' }] },
      ],
    },
    [{ configId: 'approval', value: 'default' }],
  ],
  [{ modes: { currentModeId: 'default', availableModes: [{ id: 'auto' }, { id: 'default' }] } }, []],
  [{ modes: { currentModeId: 'build', availableModes: [{ id: 'build' }, { id: 'plan' }] } }, []],
])('an agent is put in the mode in which it asks, if it has one: %j', async (state, sent) => {
  const agent = agentWith(
    { new: (_, { data }) => ({ sessionId: 's1', ...data }), set_config_option: () => ({}) },
    state,
  );
  const { paramsOf } = await inspect(agent);
  expect([...paramsOf('session/set_mode'), ...paramsOf('session/set_config_option')]).toMatchObject(sent);
});
