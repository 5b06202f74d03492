import { expect, test } from 'vitest';
import { discoverModels } from '../src/index.ts';
import { agentWith, failureOf, inspect, isRunning, model, open, runTurn } from './harness.ts';

test('sets the model first, then the effort and fast that only it offers', async () => {
  const { paramsOf, conversation } = await inspect(
    agentWith(),
    model('large', { effort: 'high', fast: true }),
  );
  expect(paramsOf('session/set_config_option')).toEqual([
    { sessionId: 's1', configId: 'llm', value: 'large' },
    { sessionId: 's1', configId: 'thinking', value: 'high' },
    { sessionId: 's1', configId: 'quick', type: 'boolean', value: true },
  ]);
  expect(conversation.confirmedModel).toBe('large');
});

test('finds a model in a group, and fast as a list with no category', async () => {
  const agent = agentWith({
    new: (_, agent) => {
      agent.config = () => ({
        configOptions: [
          {
            ...agent.select('llm', 'model', agent.settings.llm, []),
            options: [{ group: 'acme', name: 'Acme', options: [{ value: 'large', name: 'Large' }] }],
          },
          agent.select('fast-mode', null, agent.settings['fast-mode'] ?? 'off', ['off', 'on']),
        ],
      });
      return { sessionId: 's1', ...agent.config() };
    },
  });
  const { settings } = await inspect(agent, model('large', { fast: true }));
  expect(settings).toMatchObject({ llm: 'large', 'fast-mode': 'on' });
});

test('uses session/set_model with the older list, which confirms nothing', async () => {
  const agent = agentWith({
    new: () => ({
      sessionId: 's1',
      models: { currentModelId: 'small', availableModels: [{ modelId: 'small' }, { modelId: 'large' }] },
    }),
  });
  const { paramsOf, conversation } = await inspect(agent);
  expect(paramsOf('session/set_model')).toEqual([{ sessionId: 's1', modelId: 'large' }]);
  expect(conversation.confirmedModel).toBeNull();
  expect(await failureOf(open(agent, model('huge')))).toMatchObject({ kind: 'unknown-model' });
});

test.each([
  ['has no list of models', { new: () => ({ sessionId: 's1' }) }],
  ['takes the model in silence', { set_config_option: () => ({}) }],
])('an agent that %s runs unconfirmed', async (_, handlers) => {
  const { conversation } = await runTurn(agentWith(handlers));
  expect(conversation.confirmedModel).toBeNull();
});

test.each([
  [model('huge'), 'the model huge. It offers: small, large.'],
  [model('large', { effort: 'max' }), 'large with effort max. It offers: low, high.'],
  [model('small', { fast: true }), 'small with fast on.'],
])('refuses what is not offered, and leaves no process: %j', async (wanted, words) => {
  const agent = agentWith();
  const failure = await failureOf(open(agent, wanted));
  expect(failure).toEqual({ kind: 'unknown-model', message: `The agent does not offer ${words}` });
  expect(isRunning(agent)).toBe(false);
});

test('a model with no effort to set runs without one, and says so', async () => {
  const { entries } = await open(agentWith(), model('small', { effort: 'high' }));
  expect(entries).toEqual([{ type: 'warning', text: expect.stringContaining('runs without high') }]);
});

test('fast: false asks nothing of a model without fast', async () => {
  expect((await open(agentWith(), model('small', { fast: false }))).conversation.confirmedModel).toBe(
    'small',
  );
});

test.each([
  [-32602, 'unknown-model'],
  [-32000, 'auth'],
])('error %i on setting the model is %s', async (code, kind) => {
  const agent = agentWith(
    { set_config_option: (_, { data }) => Promise.reject(data) },
    { code, message: 'No' },
  );
  expect(await failureOf(open(agent))).toMatchObject({ kind });
});

test('an effort that does not take is not passed over', async () => {
  const agent = agentWith({
    set_config_option: (_, { settings, config }) => {
      settings.llm = 'large';
      return config();
    },
  });
  const failure = await failureOf(open(agent, model('large', { effort: 'high' })));
  expect(failure).toMatchObject({
    kind: 'unknown-model',
    message: expect.stringContaining('did not switch'),
  });
});

test('an agent that stays on its own model is a mismatch', async () => {
  const agent = agentWith({ set_config_option: (_, { config }) => config() });
  await expect(open(agent)).rejects.toMatchObject({
    failure: { kind: 'model-mismatch' },
    confirmedModel: 'small',
  });
});

test('an agent that changes model in mid-turn is stopped', async () => {
  const agent = agentWith({
    prompt: (_, { settings, update, config, say }) => {
      settings.llm = 'small';
      update({ sessionUpdate: 'config_option_update', ...config() });
      say('Done.');
    },
  });
  const mismatch = { failure: { kind: 'model-mismatch' }, confirmedModel: 'small' };
  await expect(runTurn(agent)).rejects.toMatchObject(mismatch);
  expect(isRunning(agent)).toBe(false);
});

test('an alias is confirmed by a version of its family', async () => {
  const agent = agentWith({
    new: (_, { select }) => ({ sessionId: 's1', configOptions: [select('llm', 'model', 'haiku', ['opus'])] }),
    set_config_option: (_, { select }) => ({
      configOptions: [select('llm', 'model', 'claude-opus-4-5', ['opus'])],
    }),
  });
  expect((await open(agent, model('opus'))).conversation.confirmedModel).toBe('claude-opus-4-5');
});

test.each(['gpt-5', '$run|openai|gpt-5(openai)'])(
  'a model that the agent wraps in an id of its own is set as %s',
  async (id) => {
    const choices = [
      { value: '$run|openai|gpt-5(openai)', name: 'gpt-5' },
      { value: 'gpt-5-mini', name: 'gpt-5-mini' },
      { value: 'o3(one)', name: 'o3' },
      { value: 'o3(two)', name: 'o3' },
      { value: 'acme-large(eu)', name: 'acme' },
    ];
    const agent = agentWith(
      {
        new: (_, { data }) => ({
          sessionId: 's1',
          configOptions: [{ id: 'model', currentValue: 'o3(one)', options: data }],
        }),
        set_config_option: ({ value }, { data }) => ({
          configOptions: [{ id: 'model', currentValue: value, options: data }],
        }),
      },
      choices,
    );
    const { paramsOf, conversation } = await inspect(agent, model(id));
    expect([conversation.confirmedModel, paramsOf('session/set_config_option')[0].value]).toEqual([
      'gpt-5',
      choices[0].value,
    ]);
    const ids = (await discoverModels(agent)).map((offered) => offered.id);
    expect(ids).toEqual(['gpt-5', 'gpt-5-mini', 'o3(one)', 'o3(two)', 'acme-large(eu)']);
  },
);
