import path from 'node:path';
import { addUsage, NO_USAGE } from '@farero/workflows';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../tools/testing/empty-folder.ts';
import { UsageMeter } from '../src/usage/usage-meter.ts';

function plainMeter(provider = {}, resumedUsage?, tokensFile?) {
  const given = [];
  const options = { provider, model: {}, resumedUsage, tokensFile, onUsage: (usage) => given.push(usage) };
  const meter = new UsageMeter(options, undefined, resumedUsage !== undefined);
  return { meter, total: () => given.reduce(addUsage, NO_USAGE) };
}

/** Each turn has the `input` of its answer, and may have tool `calls`, a reported context `used` and a `prompt`. */
function inputAfter(turns, ...setup) {
  const { meter, total } = plainMeter(...setup);
  for (const [index, { input, calls = 0, used, prompt = 'Go on.' }] of turns.entries()) {
    meter.beginTurn();
    meter.onPrompt(prompt);
    for (let call = 0; call < calls; call++) meter.onUpdate({ sessionUpdate: 'tool_call' });
    meter.onUpdate({ sessionUpdate: 'usage_update', used });
    meter.onAnswer({ stopReason: 'end_turn', usage: { inputTokens: input, outputTokens: 50 + index } });
    meter.endTurn();
  }
  return total().inputTokens;
}

test.each([
  [
    'a turn of one request',
    [{ input: 30_000, calls: 2 }, { input: 41_000 }, { input: 65_000, calls: 1 }],
    65_000,
  ],
  [
    "the context's size",
    [
      { input: 30_000, calls: 2, used: 10_000 },
      { input: 52_000, calls: 1, used: 11_500 },
    ],
    52_000,
  ],
  [
    'a later turn, which makes up for the earlier ones',
    [{ input: 10_000 }, { input: 31_000, calls: 1 }, { input: 42_000 }, { input: 65_000, calls: 1 }],
    65_000,
  ],
])('a running total is told by %s, and counts once', (_, turns, input) => {
  expect(inputAfter(turns)).toBe(input);
});

test.each([
  ['the context grows by what the agent adds', [{ input: 10_000 }, { input: 10_900 }, { input: 11_800 }]],
  [
    'a long prompt doubles the context',
    [{ input: 10_000 }, { input: 22_000, prompt: 'word '.repeat(12_000) }],
  ],
  [
    'each turn has more requests',
    [
      { input: 10_000, used: 10_000 },
      { input: 33_000, calls: 2, used: 12_000 },
    ],
  ],
  [
    'a sub-agent spends much',
    [
      { input: 10_000, used: 10_000 },
      { input: 500_000, calls: 1, used: 11_000 },
    ],
  ],
  ['they fall after a turn that misled', [{ input: 10_000 }, { input: 25_000 }, { input: 24_000 }]],
])("a turn's tokens all count when %s", (_, turns) => {
  expect(inputAfter(turns)).toBe(turns.reduce((sum, { input }) => sum + input, 0));
});

test("a resumed session's total counts from what is on record, and `tokenTotals` settles the question", () => {
  const earlier = { ...NO_USAGE, inputTokens: 30_000, outputTokens: 10 };
  expect(inputAfter([{ input: 41_000, used: 11_000 }], {}, earlier)).toBe(11_000);
  expect(inputAfter([{ input: 10_000 }, { input: 20_100 }], { tokenTotals: 'turn' })).toBe(30_100);
});

test.each([
  ['a running total', [[{ input: 10_000 }], [{ input: 20_100 }], [{ input: 53_000, calls: 2 }]], 53_000],
  [
    'a total that shows late',
    [[{ input: 10_000 }], [{ input: 31_000, calls: 1 }], [{ input: 42_000 }], [{ input: 99_000, calls: 4 }]],
    99_000,
  ],
  ["each turn's tokens", [[{ input: 10_000 }], [{ input: 10_040 }], [{ input: 33_000, calls: 2 }]], 53_040],
  [
    'a total for each process',
    [[{ input: 10_000 }, { input: 20_100 }], [{ input: 44_000, calls: 3 }]],
    64_100,
  ],
])('%s counts once over several processes', (_, processes, input) => {
  const file = path.join(emptyFolder(), 'tokens.json');
  let recorded;
  for (const turns of processes) {
    const inputTokens = inputAfter(turns, {}, recorded, file);
    recorded = addUsage(recorded ?? NO_USAGE, { ...NO_USAGE, inputTokens });
  }
  expect(recorded.inputTokens).toBe(input);
});

test.each([
  ['both apart, as ACP has it', 153, [140, 13]],
  ['both included', 110, [100, 10]],
  ['cached tokens included', 113, [100, 13]],
  ['thoughts included', 150, [140, 10]],
  ['no total', undefined, [140, 13]],
])('cached tokens and thoughts count once with %s', (_, totalTokens, [inputTokens, outputTokens]) => {
  const { meter, total } = plainMeter();
  meter.beginTurn();
  const usage = { inputTokens: 100, outputTokens: 10, cachedReadTokens: 40, thoughtTokens: 3, totalTokens };
  meter.onAnswer({ stopReason: 'end_turn', usage });
  expect(total()).toMatchObject({ inputTokens, outputTokens, cachedReadTokens: 40 });
});

test('requests in `_meta` count at once, but neither as replayed history nor again with the answer', () => {
  const { meter, total } = plainMeter();
  const usage = { inputTokens: 100, outputTokens: 10, cachedReadTokens: 40, totalTokens: 110 };
  const report = () =>
    meter.onUpdate({
      sessionUpdate: 'agent_message_chunk',
      content: { type: 'text', text: '' },
      _meta: { usage },
    });
  report();
  meter.beginTurn();
  report();
  expect(total()).toMatchObject({ inputTokens: 100, outputTokens: 10 });
  meter.onAnswer({ stopReason: 'end_turn', usage });
  meter.endTurn();
  expect(total()).toMatchObject({ inputTokens: 100, outputTokens: 10 });
});
