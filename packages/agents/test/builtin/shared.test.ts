import { once } from 'node:events';
import { expect, test } from 'vitest';
import { OFFLINE_MODELS, simulateProvider } from '../../src/index.ts';
import { startAgent } from './support/agent.ts';
import { serveTools } from './support/engine.ts';

const optionOf = ({ configOptions }, id) => configOptions.find((option) => option.id === id);
const choicesOf = ({ options }) => options.map(({ value }) => value);

test.each(['offline', 'simulate'])(
  '%s speaks ACP 1, takes HTTP MCP, and exits with its input',
  async (name) => {
    const agent = await startAgent(name);
    expect(agent.greeting).toMatchObject({
      protocolVersion: 1,
      agentCapabilities: { loadSession: true, mcpCapabilities: { http: true } },
    });
    agent.child.stdin.end();
    expect(await agent.exited).toEqual([0, null]);
  },
);

test('offline offers its models and no other', async () => {
  const agent = await startAgent('offline');
  expect(optionOf(agent, 'model').category).toBe('model');
  expect(choicesOf(optionOf(agent, 'model'))).toEqual(OFFLINE_MODELS.map(({ id }) => id));
  expect(optionOf(await agent.set('model', 'skeptic'), 'model').currentValue).toBe('skeptic');
  await expect(agent.set('model', 'opus')).rejects.toThrow(/lead, reviewer, skeptic/);
  await expect(agent.set('constructor', 'a')).rejects.toThrow(/no option/);
});

test('simulate offers the model it stands in for, at any effort and fast', async () => {
  const agent = await startAgent('simulate', simulateProvider({ model: 'opus', effort: 'frantic' }));
  expect(choicesOf(optionOf(agent, 'model'))).toEqual(['opus']);
  expect(choicesOf(optionOf(agent, 'effort'))).toEqual(expect.arrayContaining(['high', 'frantic']));
  const effort = optionOf(await agent.set('effort', 'idle'), 'effort');
  expect(effort).toMatchObject({ category: 'thought_level', currentValue: 'idle' });
  expect(optionOf(await agent.set('fast', 'on'), 'fast').currentValue).toBe('on');
});

test('a cancel ends a turn that is waiting on a tool, and withdraws that call and no finished one', async () => {
  let waiting;
  const engine = await serveTools({
    list_roles: (_, id) =>
      new Promise(() => {
        waiting = id;
        agent.cancel();
      }),
  });
  const firstWithdrawn = once(engine.events, 'cancelled');
  const agent = await startAgent('simulate', { engine });
  expect(await agent.prompt()).toMatchObject({ stopReason: 'cancelled', messages: [] });
  expect(await firstWithdrawn).toEqual([waiting]);
});

test.each(['unknown', '..'])('the session %s cannot be loaded', async (resume) => {
  await expect(startAgent('simulate', { resume })).rejects.toThrow(/not found/i);
});
