import { describe, expect, test } from 'vitest';
import {
  confirmsModel,
  formatModelChoice,
  makerOf,
  parseModelChoice,
  sameModel,
  withMakers,
} from '../src/index.ts';
import { provider } from './fixtures.ts';

describe('parseModelChoice', () => {
  test.each([
    ['opus', { model: 'opus' }],
    ['opus:high', { model: 'opus', effort: 'high' }],
    ['opus:fast', { model: 'opus', fast: true }],
    ['claude/opus:ultra:fast', { model: 'claude/opus', effort: 'ultra', fast: true }],
    ['fast', { model: 'fast' }],
    ['ollama/qwen3:8b', { model: 'ollama/qwen3:8b' }],
    ['opencode/ollama/qwen3:8b:low', { model: 'opencode/ollama/qwen3:8b', effort: 'low' }],
    ['qwen3:latest', { model: 'qwen3:latest' }],
    ['us.anthropic.claude-opus-4-5-v1:0', { model: 'us.anthropic.claude-opus-4-5-v1:0' }],
  ])('reads %s and writes it back', (text, choice) => {
    expect(parseModelChoice(text)).toStrictEqual(choice);
    expect(formatModelChoice(choice)).toBe(text);
  });

  test('keeps a word that is part of an offered id', () => {
    const providers = [provider('local', 'ollama/phi3:medium')];
    expect(parseModelChoice('phi3:medium', providers)).toEqual({ model: 'phi3:medium' });
    expect(parseModelChoice('phi3:medium:high', providers)).toEqual({ model: 'phi3:medium', effort: 'high' });
  });

  test('takes any effort that the model offers, whatever its spelling', () => {
    const providers = [{ name: 'own', models: [{ id: 'm1', efforts: ['extra-high', 'thinking'] }] }];
    for (const effort of ['extra-high', 'thinking']) {
      expect(parseModelChoice(`own/m1:${effort}`, providers)).toEqual({ model: 'own/m1', effort });
      expect(parseModelChoice(`m2:${effort}`, providers)).toEqual({ model: `m2:${effort}` });
    }
  });

  test.each(['', ' ', ':high', 'opus:', 'opus::fast', 'claude/', '/opus'])('refuses "%s"', (text) => {
    expect(() => parseModelChoice(text)).toThrow(
      expect.objectContaining({ status: 'usage', code: 'invalid-model' }),
    );
  });
});

describe('sameModel', () => {
  test.each([
    ['opus', 'claude-opus-4-5'],
    ['opus', 'claude-3-opus-20240229'],
    ['opus[1m]', 'Opus'],
    ['claude-opus-4-5', 'openrouter/anthropic/claude-opus-4.5'],
    ['claude-opus-4-5', 'us.anthropic.claude-opus-4-5-20251101-v1:0'],
    ['claude-opus-4-5', 'claude-opus-4-5@20251101'],
    ['claude-opus-4-5', 'claude-4.5-opus'],
    ['claude-opus-4', 'claude-opus-4-0'],
    ['claude-3-5-sonnet-latest', 'claude-3-5-sonnet-v2@20241022'],
    ['gpt-6.1-sol', 'openai/gpt-6.1-sol-2026-08-01'],
    ['gpt-4', 'gpt-4-0613'],
    ['claude-opus-4-10', 'claude-opus-4-10-2027-01-01'],
    ['gemini-2.5-flash', 'gemini-2.5-flash-preview-09-2025'],
    ['gpt-4', 'gpt-4-1106-preview'],
    ['gemini-2.5-pro', 'models/gemini-2.5-pro-preview-05-06'],
    ['gemini-flash-latest', 'gemini-2.0-flash-001'],
    ['gpt-oss:20b', 'openai/gpt-oss-20b:free'],
    ['qwen3:latest', 'ollama/qwen3:8b'],
    // Gateways and regions
    ['opus', 'us.anthropic.claude-opus-4-6-v1'],
    ['claude-sonnet-4-5', 'anthropic.claude-sonnet-4-5-20250929-v1:0:200k'],
    ['acme-claude-sonnet-4-5', 'house-chat-sonnet-4.5@eu'],
    ['gpt-5.6-sol', 'gpt-5.6-sol(openai)'],
    ['acme-gpt-56-sol', 'gpt-5p6-sol'],
    // Modes, efforts and words that nobody listed
    ['claude-opus-4-5:thinking:8192', 'claude-opus-4-5-fast'],
    ['gpt-6.2-sol-pro', 'gpt-6.2-sol-max'],
    ['gpt-5-medium', 'gpt-5-high'],
    ['gpt-5/high', 'gpt-5/low'],
    ['gpt-5/high', 'gpt-5'],
    ['anthropic/claude-opus-4-5/high', 'anthropic/claude-opus-4-5/max'],
    ['openrouter/auto/high', 'gpt-5'],
    ['gpt-5_medium', 'gpt-5'],
    ['gpt-4o-medium', 'gpt-4o'],
    ['gpt-5-2025-08-07-medium', 'gpt-5'],
    ['gemini-3.1-pro-preview', 'gemini-3.1-pro-preview-customtools'],
    ['gpt-6.2-sol', 'gpt-6.2-sol-unheardof'],
    // Sizes, quantisation and packaging
    ['llama3.3:70b', 'llama3.3:latest'],
    ['llama3.3:70b', 'Meta-Llama-3_3-70B-Instruct-Turbo'],
    ['qwen3:32b-q4_K_M', 'Qwen/Qwen3-32B-AWQ'],
    ['qwen3:30b', 'Qwen3-30B-A3B-Instruct-2507-FP8'],
    ['phi3:mini', 'phi3:latest'],
    ['kimi-k2', 'moonshotai/Kimi-K2-Instruct'],
    ['k3-256k', 'kimi-k3'],
    // Aliases that move
    ['deepseek-chat', 'deepseek-v4-flash'],
    ['pro', 'gemini-4-argon'],
    ['acme/coding-router', 'haiku'],
    ['default', 'gpt-6-astra'],
    ['openrouter/auto', 'haiku'],
    ['opusplan', 'sonnet'],
  ])('%s may be %s', (a, b) => {
    expect([sameModel(a, b), sameModel(b, a)]).toEqual([true, true]);
  });

  test.each([
    ['opus', 'sonnet'],
    ['claude-opus-4-1', 'claude-opus-4-5'],
    ['claude-opus-4-20250514', 'claude-opus-4-1-20250805'],
    ['gpt-6.1-sol', 'gpt-6.2-sol'],
    ['gpt-6.1-sol', 'gpt-6.1-terra'],
    ['gpt-5', 'gpt-5-mini'],
    ['gpt-5-pro', 'pro'],
    ['flash', 'gemini-2.5-flash-lite'],
    ['qwen3:8b', 'qwen3:32b'],
    ['qwen3:32b', 'qwen3-max'],
    ['qwen3:30b', 'qwen3-coder:30b'],
    ['phi3:mini', 'phi3:small'],
    ['gpt-oss:latest', 'gpt-6.2-sol'],
    ['gpt-4', 'gpt-4o'],
    ['o4-mini', 'gpt-4o-mini'],
    ['gpt-5', 'gpt-5-pro'],
    ['pro', 'flash'],
    ['mistral-medium-3', 'mistral-large-latest'],
    ['gpt-9-unheardof', 'gpt-9-novel'],
    ['simulated-2b', 'simulated-1'],
    ['m1', 'm2'],
    ['model-1', 'model-2'],
    ['constructor', '__proto__'],
  ])('%s is not %s', (a, b) => {
    expect([sameModel(a, b), sameModel(b, a)]).toEqual([false, false]);
  });
});

test.each([
  ['opus', 'claude-opus-4-5-20251101', true],
  ['openai/gpt-6-astra', 'gpt-6-astra', true],
  ['default', 'claude-sonnet-4-5', true],
  ['opus', 'us.anthropic.claude-opus-4-6-v1', true],
  ['opus', 'opus[1m]', true],
  // These may be one model, which is not enough to confirm it.
  ['gpt-5.6-sol', 'gpt-5.6', false],
  ['kimi-k2-thinking', 'kimi-k2', false],
  ['pro', 'gemini-4-argon', false],
  ['qwen3:32b', 'qwen3:32b-q4_K_M', false],
  ['kimi-k2', 'kimi-k2.6', false],
  ['deepseek-v4-flash', 'deepseek-v4.1-flash', false],
  ['qwen3', 'qwen3:8b', true],
  ['opus', 'default', false],
  ['opus', 'claude-sonnet-4-5', false],
  ['gpt-6.1-sol', 'gpt-6.2-sol', false],
])('asked for %s and told %s: confirmed is %s', (requested, reported, confirmed) => {
  expect(confirmsModel(requested, reported)).toBe(confirmed);
});

test.each([
  ['fable', 'anthropic'],
  ['bedrock/us.anthropic.claude-novel-9', 'anthropic'],
  ['gpt-6.1-sol', 'openai'],
  ['o3-mini', 'openai'],
  ['acme-gpt-5', 'openai'],
  ['house-chat-opus-5', 'anthropic'],
  ['gemini-3-ultra', 'google'],
  ['openai/qwen3:8b', 'alibaba'],
  ['m1', undefined],
  ['constructor', undefined],
])('the maker of %s is %s', (id, maker) => {
  expect(makerOf(id)).toBe(maker);
});

test("a provider's listing has the makers that a plan has, also where only its profile tells", () => {
  const models = [{ id: 'default' }, { id: 'gpt-5' }, { id: 'm1', maker: 'Acme' }];
  const makers = withMakers({ name: 'work', profile: 'claude', models }).map(({ maker }) => maker);
  expect(makers).toEqual(['anthropic', 'openai', 'acme']);
});

test.each([
  ['gpt-5/high', 'opus/high'],
  ['mistral-medium', 'mistral-large'],
  ['mistral-medium-3/high', 'mistral-small-3/high'],
])('%s and %s are two models, whatever looks like an effort', (first, second) => {
  expect(sameModel(first, second)).toBe(false);
});
