import { expect, test } from 'vitest';
import { agentWith, model, open } from './harness.ts';

const noChoice = { new: () => ({ sessionId: 's1' }) };
/** Offers three ids, and shows `opus` whichever is set. */
const showsOpus = {
  new: (_, agent) => {
    const ids = ['claude-opus-4-1', 'default', 'opus[1m]'];
    agent.config = () => ({ configOptions: [agent.select('llm', 'model', 'opus', ids)] });
    return { sessionId: 's1', ...agent.config() };
  },
};
const start = (handlers, asked, planned, rival) => {
  const independence = { model: planned, rivals: [{ role: 'p/b', provider: 'fixture', ...rival }] };
  return open({ ...agentWith(handlers), independence }, model(asked));
};

test.each([
  ['offers no choice of model', noChoice, 'opus', 'opus', 'fable'],
  ['may be claude-opus-4-5', showsOpus, 'claude-opus-4-1', 'claude-opus-4-1', 'claude-opus-4-5'],
  ['planned as independent on sonnet', showsOpus, 'default', 'sonnet', 'haiku'],
])('an independent role does not start: %s', async (words, handlers, asked, planned, rival) => {
  await expect(start(handlers, asked, planned, { model: rival })).rejects.toMatchObject({
    failure: { kind: 'model-mismatch', message: expect.stringContaining(words) },
  });
});

test('an agent with no choice serves an independent role if the other is on another provider', async () => {
  const { conversation } = await start(noChoice, 'opus', 'opus', { provider: 'other', model: 'fable' });
  expect(conversation.confirmedModel).toBeNull();
});

test('a model that is offered only with a context size is set under that id', async () => {
  const { conversation } = await start(showsOpus, 'opus', 'opus', { model: 'fable' });
  expect(conversation.confirmedModel).toBe('opus');
});
