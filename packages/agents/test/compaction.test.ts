import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { agentWith, failureOf, open, runTurn } from './harness.ts';

const instructions = 'You are the lead.';
const COMPACTED = { sessionUpdate: 'compaction_update', compactionId: 'c', status: 'completed' };
const context = (used) => ({ sessionUpdate: 'usage_update', used, size: 1000 });
const text = (words, _meta?) => ({
  sessionUpdate: 'agent_message_chunk',
  content: { type: 'text', text: words },
  _meta,
});
const request = (inputTokens, more = {}) => text('', { usage: { inputTokens, outputTokens: 1 }, ...more });
const call = (status) => ({ sessionUpdate: 'tool_call_update', toolCallId: 'a', status });

/**
 * An agent that sends one list of updates for each prompt, and then ends its turn, or at `wait` works until it is
 * cancelled. It records whether each prompt began with the instructions.
 */
function scripted(turns, capabilities = {}, error?) {
  const agent = agentWith(
    {
      prompt: async ({ prompt }, { data, update, fs }) => {
        fs.appendFileSync('prompts', prompt[0].text.startsWith('You are the lead.') ? 'I' : '-');
        for (const step of data.turns.shift()) {
          if (step === 'wait')
            return new Promise((resolve, reject) => {
              data.cancel = () => (data.error ? reject(data.error) : resolve({ stopReason: 'cancelled' }));
            });
          update(step);
        }
      },
      cancel: (_, { data }) => data.cancel?.(),
    },
    { turns, capabilities, error },
  );
  return { ...agent, prompts: () => readFileSync(path.join(agent.cwd, 'prompts'), 'utf8') };
}

test.each([
  ['announces', [COMPACTED]],
  ['shows in its context', [context(900), context(200)]],
  ['shows in its requests', [request(900), request(200)]],
])(
  'a turn that %s a compaction is stopped after its tool call, and goes on with its instructions',
  async (_, signs) => {
    const agent = scripted([
      [...signs, call('in_progress'), call('completed'), 'wait'],
      [context(250), text('The report.')],
      [text('More.')],
    ]);
    const { message, unfinished, conversation } = await runTurn(agent, { instructions });
    await conversation.prompt('Again.');
    expect([message, unfinished, agent.prompts()]).toEqual(['The report.', false, 'II-']);
  },
);

test.each([
  ['never tells of its context', [], 'I-I-'],
  ['tells of its context', [context(100)], 'I---'],
])(
  'after much work, an agent that %s has these prompts topped with its instructions',
  async (_, signs, expected) => {
    const work = [...'abcdefgh'].map((toolCallId) => ({
      sessionUpdate: 'tool_call',
      toolCallId,
      title: 'Read',
      status: 'completed',
    }));
    const agent = scripted([
      [...signs, text('One.')],
      [...work, text('Two.')],
      [text('Three.')],
      [text('Four.')],
    ]);
    const { conversation } = await runTurn(agent, { instructions });
    for (let turn = 0; turn < 3; turn++) await conversation.prompt('Again.');
    expect(agent.prompts()).toBe(expected);
  },
);

const REVIEW = 'A finding. '.repeat(90);
const NOTHING = 'The review is complete and I have nothing to add.';

test.each([
  ['a sign-off', REVIEW, NOTHING, `${REVIEW}\n\n${NOTHING}`],
  ['a long sign-off', REVIEW, NOTHING.repeat(12), `${REVIEW}\n\n${NOTHING.repeat(12)}`],
  ['a sign-off that is longer than it', 'Block: a.js leaks.', NOTHING, `Block: a.js leaks.\n\n${NOTHING}`],
  ['silence', REVIEW, '', REVIEW],
  ['a new report', REVIEW, 'A new finding. '.repeat(90), 'A new finding. '.repeat(90)],
])(
  'a report that was written without them is asked for again, and %s follows',
  async (_, first, again, report) => {
    const agent = scripted([[COMPACTED, text(first)], [text(again)]]);
    expect([(await runTurn(agent, { instructions })).message, agent.prompts()]).toEqual([report, 'II']);
  },
);

test('a notice of compaction in a message counts as one, and stays out of the report', async () => {
  const notice =
    'IMPORTANT: This conversation approached the input token limit for m. A compressed context will be sent for future messages (compressed from: 900 to ~100 tokens).';
  const agent = scripted([[text(notice), text('No defects.')], []]);
  expect([(await runTurn(agent, { instructions })).message, agent.prompts()]).toEqual(['No defects.', 'II']);
});

test('a turn is stopped five times at most, and then runs to its end', async () => {
  const stopped = [COMPACTED, { ...call('completed'), sessionUpdate: 'tool_call' }, 'wait'];
  const agent = scripted([...Array(5).fill(stopped), [...stopped.slice(0, 2), text('The report.')]]);
  expect([(await runTurn(agent, { instructions })).message, agent.prompts()]).toEqual([
    'The report.',
    'IIIIII',
  ]);
});

test("a helper model's small requests cost one reminder, and a later compaction is still seen", async () => {
  const dip = [context(900), context(20), call('completed')];
  const agent = scripted([
    [...dip, 'wait'],
    [...dip, ...dip, ...dip, text('The report.')],
    [context(900), context(200), context(250), call('completed'), 'wait'],
    [text('More.')],
  ]);
  const { message, conversation } = await runTurn(agent, { instructions });
  expect([message, agent.prompts()]).toEqual(['The report.', 'II']);
  await conversation.prompt('Again.');
  expect(agent.prompts()).toBe('II-I');
});

test('an error in answer to the cancel does not fail the turn, unless it has a kind of its own', async () => {
  const turns = [[COMPACTED, call('completed'), 'wait'], [text('The report.')]];
  const answering = (code) => runTurn(scripted(turns, {}, { code, message: 'Stopped' }), { instructions });
  expect((await answering(-32800)).message).toBe('The report.');
  expect(await failureOf(answering(429))).toMatchObject({ kind: 'rate-limit' });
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
  ['is back at its size at once', [context(900), context(20), text('Reading.'), context(950)], {}, 'I'],
  ['runs a sub-agent', [request(900), request(50, { parentToolCallId: 'a' })], {}, 'I'],
])('an agent that %s is not reminded', async (_, signs, capabilities, prompts) => {
  const agent = scripted([[...signs, call('completed'), text('The report.')]], capabilities);
  await runTurn(agent, { instructions });
  expect(agent.prompts()).toBe(prompts);
});
