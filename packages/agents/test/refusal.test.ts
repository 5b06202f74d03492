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
