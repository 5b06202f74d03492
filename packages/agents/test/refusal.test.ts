import { expect, test } from 'vitest';
import { agentWith, failureOf, runTurn } from './harness.ts';

/** Asks once, and cancels its turn whatever the answer. */
const touchy = () =>
  agentWith({
    prompt: async ({ prompt }, { ask, say }) => {
      if (prompt[0].text !== 'Go.') return say(`Told: ${prompt[0].text}`);
      say('About to write. ');
      await ask({ toolCallId: 'c1', title: 'Write', kind: 'edit' });
      return { stopReason: 'cancelled' };
    },
  });

test('an agent that cancels its turn over a refusal is told to carry on', async () => {
  const { message } = await runTurn(touchy(), { onPermission: () => false });
  expect(message).toMatch(/^Told: Permission for that was refused/);
});

test('a turn that is cancelled with nothing refused has failed', async () => {
  expect(await failureOf(runTurn(touchy(), { onPermission: () => true }))).toMatchObject({
    kind: 'rejected',
  });
});

test.each([
  ['in a row', 'failed', 11],
  ['between calls that work', 'completed', 51],
])('an agent that keeps stopping at refusals %s fails in the end', async (_, status, prompts) => {
  const agent = agentWith(
    {
      prompt: async (_, { ask, update, data }) => {
        update({ sessionUpdate: 'tool_call', toolCallId: 'read', status: data.status });
        await ask({ toolCallId: 'write', kind: 'edit' });
        return { stopReason: 'cancelled' };
      },
    },
    { status },
  );
  let asked = 0;
  expect(await failureOf(runTurn(agent, { onPermission: () => ++asked < 0 }))).toMatchObject({
    kind: 'rejected',
  });
  expect(asked).toBe(prompts);
});
