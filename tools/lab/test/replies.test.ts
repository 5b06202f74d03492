import { expect, test } from 'vitest';
import { addUsage, NO_USAGE } from '../../../packages/workflows/src/index.ts';
import { thoroughTest } from '../../testing/thorough.ts';
import { claude } from './agents/claude.ts';
import { codex } from './agents/codex.ts';
import { gemini } from './agents/gemini.ts';
import { configFile, localProvider, opencode } from './agents/opencode.ts';
import { RESPONSES } from './agents/responses.ts';
import { setUpBench } from './support/bench.ts';
import { converse } from './support/conversation.ts';
import { sendJson } from './support/mock-model.ts';

const REVIEW = `Findings:${' app.js, line 2, is never read.'.repeat(10)}`;
const NARRATION = "I'll start by looking at the diff.";
const PRICE = { input: 1, output: 1, cachedRead: 1, cachedWrite: 1, source: 'table' };

/** `play` takes a turn in which the model gives `answers` in order. Each is a text, `[text, tool]` or a response. */
async function setUpPlaying(agent, { prepare, ...options } = {}) {
  const bench = await setUpBench([agent], { add: false });
  prepare?.(bench);
  const { turn, entries } = await converse(bench, agent, options);
  const mock = bench.mocks[agent.name];
  async function play(...answers) {
    const reply = turn();
    for (const answer of answers) {
      const request = await mock.next('lead');
      if (typeof answer === 'function') request.respond(answer);
      else if (typeof answer === 'string') request.say(answer);
      else request.use(answer[1], answer[0]);
    }
    return reply;
  }
  return { bench, mock, play, entries };
}

const PLAN_UPDATES = {
  opencode: {
    name: 'todowrite',
    input: { todos: [{ content: 'Review', status: 'completed', priority: 'high' }] },
  },
  gemini: {
    name: 'update_topic',
    args: { title: 'Done', summary: 'Reviewed.', strategic_intent: 'Report.' },
  },
};

test.each([claude, codex, gemini, opencode])(
  "$name's report is its work, without the narration",
  async (agent) => {
    const { play, entries } = await setUpPlaying(agent);
    const look = agent.tools.shell('git diff main');
    const submit = agent.tools.engine('submit_result', { outcome: 'pass' });
    const whole = (...parts) => ({ message: parts.join('\n\n'), unfinished: false });

    expect(await play([NARRATION, look], [REVIEW, look], 'Done.')).toEqual(whole(REVIEW, 'Done.'));
    expect(await play([NARRATION, look], ['No bugs.', submit], 'Done.')).toEqual(whole('No bugs.', 'Done.'));
    expect(await play(['Block.', submit], REVIEW)).toEqual(whole('Block.', REVIEW));
    const plan = PLAN_UPDATES[agent.name];
    if (plan) {
      expect(await play(['No bugs.', plan], 'Done.')).toEqual(whole('No bugs.', 'Done.'));
      expect(entries.at(-2)).toMatchObject({ type: 'tool', status: 'completed' });
    }
    // Claude asks once more by itself after an empty reply.
    const silence = agent === claude ? ['', ''] : [''];
    expect(await play([NARRATION, look], ...silence)).toEqual({ message: NARRATION, unfinished: true });
  },
);

test("Claude's warning is in the transcript, and a reply that it continues is whole", async () => {
  const { play, entries } = await setUpPlaying(claude);
  const cut = (response, request) =>
    claude.wire.answer(request, response, { text: REVIEW, finish: 'max_tokens' });
  expect((await play(cut, REVIEW.toUpperCase())).message).toBe(`${REVIEW}\n\n${REVIEW.toUpperCase()}`);
  expect((await play(RESPONSES.claude.refusal, REVIEW)).message).toBe(REVIEW);
  expect(entries).toContainEqual({ type: 'warning', text: expect.stringContaining('safeguards') });
});

test("Codex's compaction is no part of its report", async () => {
  const { play, entries } = await setUpPlaying(codex, {
    env: { CODEX_CONFIG: '{"model_auto_compact_token_limit": 50}' },
  });
  const reply = await play([REVIEW, codex.tools.shell('true')], `Summary.${REVIEW}`, 'Done.');
  expect(reply).toEqual({ message: `${REVIEW}\n\nDone.`, unfinished: false });
  expect(entries).toContainEqual({ type: 'warning', text: 'The agent compacted its conversation.' });
});

test("opencode's compaction neither replaces a final answer nor stops unfinished work", async () => {
  const summary = `## Goal${' Review the change.'.repeat(100)}`;
  const aside = (request, response) => opencode.wire.answer(request, response, { text: summary });
  const { play, mock, entries } = await setUpPlaying(
    { ...opencode, wire: { ...opencode.wire, aside } },
    {
      prepare(bench) {
        const provider = localProvider(bench.mocks.opencode.url);
        // Each answer of the mock fills this context.
        provider.local.models.alpha.limit = { context: 150, output: 50 };
        bench.write(configFile(bench), { provider });
      },
    },
  );
  expect(await play('No bugs.')).toEqual({ message: 'No bugs.', unfinished: false });
  expect([mock.seen.length, entries.at(-1)]).toEqual([1, { type: 'thought', text: summary }]);
  const reply = await play([NARRATION, opencode.tools.shell('true')], 'One bug.');
  expect([reply, mock.asides.length]).toEqual([{ message: 'One bug.', unfinished: false }, 3]);
});

thoroughTest("Gemini's own request for a web search is counted", async () => {
  const aside = (_, response) =>
    sendJson(response, 200, {
      candidates: [{ content: { role: 'model', parts: [{ text: 'Nothing found.' }] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 5000, candidatesTokenCount: 7 },
    });
  const counted = [];
  const { play, mock } = await setUpPlaying(
    { ...gemini, wire: { ...gemini.wire, aside } },
    { onUsage: ({ inputTokens }) => counted.push(inputTokens) },
  );
  const reply = await play([NARRATION, { name: 'google_web_search', args: { query: 'app.js' } }], 'No bugs.');
  expect([reply.message, mock.asides.length, counted]).toEqual(['No bugs.', 1, [100, 5000, 100]]);
});

thoroughTest.each([claude, codex, gemini, opencode])(
  '$name shows that it is alive while it waits for a silent command',
  async (agent) => {
    let onActivity;
    const { bench, play } = await setUpPlaying(agent, {
      idleTimeoutMs: 2000,
      onActivity: () => onActivity?.(),
    });
    await bench.launch('mkfifo', ['started', 'gate']);
    const reply = play([NARRATION, agent.tools.shell('cat started gate')], 'Built.');
    await bench.launch('sh', ['-c', 'echo > started']);
    for (let signs = 0; signs < 4; signs++) await new Promise((resolve) => (onActivity = resolve));
    await bench.launch('sh', ['-c', 'echo > gate']);
    expect((await reply).message).toBe('Built.');
  },
);

test("Claude's web search counts among its tokens", async () => {
  const used = [];
  const { play, mock } = await setUpPlaying(claude, { price: PRICE, onUsage: (usage) => used.push(usage) });
  const search = { name: 'WebSearch', input: { query: 'a library' } };
  // The second request of each turn is the search's own.
  mock.answerWith((request) => (mock.seen.length % 3 === 1 ? request.use(search) : request.say('Found.')));
  for (const requests of [3, 6]) {
    await play();
    expect(used.reduce(addUsage, NO_USAGE)).toMatchObject({
      inputTokens: requests * 100,
      outputTokens: requests * 10,
      costSource: 'reported',
    });
  }
});
