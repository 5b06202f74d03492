import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { agentWith, open, runTurn } from './harness.ts';

const instructions = 'You are the lead.';
const COMPACTED = { sessionUpdate: 'compaction_update', compactionId: 'c', status: 'completed' };
const context = (used) => ({ sessionUpdate: 'usage_update', used, size: 1000 });
const text = (words, _meta?) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: words }, _meta });
const request = (inputTokens, more = {}) => text('', { usage: { inputTokens, outputTokens: 1 }, ...more });
const call = (status) => ({ sessionUpdate: 'tool_call_update', toolCallId: 'a', status });

/**
 * An agent that sends one list of updates for each prompt, and then ends its turn, or at `wait` works until it is
 * cancelled. It records whether each prompt began with the instructions.
 */
function scripted(turns, capabilities = {}) {
  const agent = agentWith(
    {
      prompt: async ({ prompt }, { data, update, fs }) => {
        fs.appendFileSync('prompts', prompt[0].text.startsWith('You are the lead.') ? 'I' : '-');
        for (const step of data.turns.shift()) {
          if (step === 'wait') return new Promise((resolve) => (data.cancel = resolve));
          update(step);
        }
      },
      cancel: (_, { data }) => data.cancel?.({ stopReason: 'cancelled' }),
    },
    { turns, capabilities },
  );
  return { ...agent, prompts: () => readFileSync(path.join(agent.cwd, 'prompts'), 'utf8') };
}

test.each([
  ['announces', [COMPACTED]],
  ['shows in its context', [context(900), context(200)]],
  ['shows in its requests', [request(900), request(200)]],
])('a turn that %s a compaction is stopped after its tool call, and goes on with its instructions', async (_, signs) => {
  const agent = scripted([
    [...signs, call('in_progress'), call('completed'), 'wait'],
    [context(250), text('The report.')],
    [text('More.')],
  ]);
  const { message, unfinished, conversation } = await runTurn(agent, { instructions });
  await conversation.prompt('Again.');
  expect([message, unfinished, agent.prompts()]).toEqual(['The report.', false, 'II-']);
});

test.each([
  ['No defects.', 'No defects.'],
  ['Done.', `${'Lost. '.repeat(50)}\n\nDone.`],
])('a report that was written without them is asked for again, and %j follows it', async (again, report) => {
  const agent = scripted([[COMPACTED, text('Lost. '.repeat(50))], [text(again)]]);
  expect((await runTurn(agent, { instructions })).message).toBe(report);
});

test('an agent that compacts at every prompt is reminded once in a turn', async () => {
  const agent = scripted(Array(3).fill([COMPACTED, text('The report.')]));
  await runTurn(agent, { instructions });
  expect(agent.prompts()).toBe('II');
});

test('after a compaction that ends a turn, they top the next one', async () => {
  const agent = scripted([[context(900), text('The report.'), COMPACTED], [context(200), text('More.')], []]);
  const { conversation } = await open(agent, { instructions });
  for (const prompt of ['Go.', 'Again.', 'Once more.']) await conversation.prompt(prompt);
  expect(agent.prompts()).toBe('II-');
});

test.each([
  ['has a system prompt', [COMPACTED], { sessionCapabilities: { systemPrompt: {} } }, '-'],
  ['drops a few thoughts', [context(900), context(800)], {}, 'I'],
  ['runs a sub-agent', [request(900), request(50, { parentToolCallId: 'a' })], {}, 'I'],
])('an agent that %s is not reminded', async (_, signs, capabilities, prompts) => {
  const agent = scripted([[...signs, call('completed'), text('The report.')]], capabilities);
  await runTurn(agent, { instructions });
  expect(agent.prompts()).toBe(prompts);
});
