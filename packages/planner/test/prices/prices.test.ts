import { readdirSync, readFileSync } from 'node:fs';
import { estimateCost, NO_USAGE } from '@farero/workflows';
import { expect, test } from 'vitest';
import { findListPrice } from '../../src/prices/price-table.ts';
import { priceInPlan, pinPrices } from '../../src/prices/prices.ts';

const tokens = (inputTokens, more) => ({ ...NO_USAGE, inputTokens, outputTokens: 0, ...more });

async function priceOf(model, { user, project, provider = 'mine', pinned } = {}) {
  const warnings = [];
  const settings = { user: { prices: user }, project: { prices: project } };
  const roles = [{ models: [{ provider, model }] }];
  const prices = await pinPrices(roles, settings, (text) => warnings.push(text), pinned);
  return { price: prices[`${provider}/${model}`], warnings };
}

test.each([
  ['sonnet', 'claude-sonnet-5-5'],
  ['opus[1m]', 'claude-opus-5-5'],
  ['fable', 'claude-fable-5-1'],
  ['haiku', 'claude-haiku-5-5'],
  ['gpt-6.2-sol', 'gpt-6.1-sol'],
  ['gpt-5.7-sol', 'gpt-5.6-sol'],
  ['gpt-5-sol', 'gpt-5.6-sol'],
  ['openai/gpt-6.2-astra', 'gpt-6-astra'],
  ['gpt-6.1-terra', 'gpt-5.6-terra'],
  ['gemini-3-flash', 'gemini-3-flash-preview'],
  ['pro', 'gemini-3.1-pro-preview'],
  ['flash', 'gemini-3.8-flash'],
  ['flash-lite', 'gemini-3.5-flash-lite'],
  ['openai/gpt-5.5', 'gpt-5.5'],
  ['my-gateway/anthropic/Claude-Opus-4-1', 'claude-opus-4-1'],
])('%s has the list price of %s', (name, id) => {
  expect(findListPrice(id)).toMatchObject({ source: 'table' });
  expect(findListPrice(name)).toEqual(findListPrice(id));
});

test.each(['gpt', 'claude', 'gpt-6.2-unheard', 'gpt-7b', 'auto'])('%s is near to no listed model', (name) => {
  expect(findListPrice(name)).toBeUndefined();
});

test('every model of the examples has a list price', () => {
  const examples = new URL('../../../../examples/', import.meta.url);
  const models = readdirSync(examples, { recursive: true })
    .filter((file) => file.endsWith('plugin.json'))
    .flatMap((file) => [...readFileSync(new URL(file, examples), 'utf8').matchAll(/"model": "([^"]+)"/g)])
    .map(([, model]) => model)
    .filter((model) => !model.startsWith('offline/'));
  expect(models).toContain('sonnet');
  expect(models.filter((model) => !findListPrice(model))).toEqual([]);
});

test("a Bedrock id has Bedrock's price", () => {
  expect(findListPrice('us.anthropic.claude-sonnet-4-5-20250929-v1:0').input).toBeCloseTo(3.3);
});

test('one long request, and fast mode, cost more, but a long turn does not', () => {
  const cost = (input, how) => estimateCost(tokens(input), findListPrice('gpt-5.5'), how).cost;
  expect([
    cost(1_000_000, { isOneRequest: false }),
    cost(1_000_000, { isOneRequest: true }),
    cost(100_000, { isOneRequest: true }),
    cost(100_000, { isOneRequest: true, fast: true }),
  ]).toEqual([5, 10, 0.5, 1.25]);
});

test("cached rates that settings leave out follow the table's proportions", async () => {
  const { price } = await priceOf('gpt-4o', {
    user: { 'GPT-4o': { input: 10, output: 20, cachedWrite: 7 } },
  });
  expect(price).toEqual({ input: 10, output: 20, cachedRead: 5, cachedWrite: 7, source: 'settings' });
});

test.each([
  ['sonnet', { input: 0, output: 0 }],
  ['sonnet', { input: 100, output: 100, cachedRead: 0 }],
  ['unlisted-9', { input: 1, output: 1 }],
])('a project cannot lower the price of %s to %j', async (model, given) => {
  expect(await priceOf(model, { project: { [model]: given } })).toEqual({
    price: (await priceOf(model)).price,
    warnings: [expect.stringContaining(`cannot lower the price of mine/${model}`)],
  });
});

test("a project can raise a price, and the table's dearer cases stay", async () => {
  const { price, warnings } = await priceOf('gpt-5.5', { project: { 'gpt-5.5': { input: 6, output: 50 } } });
  expect(price).toMatchObject({ input: 6, longContext: { input: 10, output: 50 }, fastFactor: 2.5 });
  expect(warnings).toEqual([]);
});

test('a new cast keeps a pinned price', async () => {
  const pinned = { 'mine/sonnet': { input: 7, output: 7 } };
  expect((await priceOf('sonnet', { pinned })).price).toEqual({ input: 7, output: 7 });
});

test('a built-in agent has no price unless settings give one', async () => {
  expect((await priceOf('sonnet', { provider: 'simulate' })).price).toBeUndefined();
  const user = { sonnet: { input: 1, output: 2 } };
  expect((await priceOf('sonnet', { provider: 'simulate', user })).price).toMatchObject(user.sonnet);
});

test('the plan of an earlier release gets the prices that it lacks', async () => {
  const plan = { prices: { 'mine/old': { input: 5, output: 25 } } };
  const price = (model, provider = 'mine') => priceInPlan(plan, { provider, model });
  expect(await price('old')).toMatchObject({ input: 5, output: 25, cachedRead: 0.5 });
  expect([await price('sonnet'), await price('other'), await price('rules', 'offline')]).toEqual([
    findListPrice('sonnet'),
    expect.objectContaining({ source: 'assumed' }),
    undefined,
  ]);
});

test("today's settings price a model that the plan has no price for, and no other", async () => {
  const free = { input: 0, output: 0 };
  const [{ price: assumed }, { price: listed }] = [await priceOf('local'), await priceOf('sonnet')];
  const plan = { prices: { 'mine/local': assumed, 'mine/other': assumed, 'mine/sonnet': listed } };
  const price = (model) =>
    priceInPlan(plan, { provider: 'mine', model }, { local: free, absent: free, sonnet: free });
  const given = { ...free, cachedRead: 0, cachedWrite: 0, source: 'settings' };
  expect(await Promise.all(['local', 'absent', 'other', 'sonnet'].map(price))).toEqual([
    given,
    given,
    assumed,
    listed,
  ]);
});
