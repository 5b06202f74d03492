import { expect, test } from 'vitest';
import { agentWith, failureOf, isRunning, open, runTurn } from './harness.ts';

const ERRORS = [
  [{ code: -32000 }, { kind: 'auth' }],
  [{ code: 401 }, { kind: 'auth' }],
  [
    { code: 429, data: { retryAfter: '2' } },
    { kind: 'rate-limit', retryAfterMs: 2000 },
  ],
  [
    { code: -32603, data: { status: 429, retryAfterMs: 750 } },
    { kind: 'rate-limit', retryAfterMs: 750 },
  ],
  [{ code: -32603, data: { errorKind: 'rate_limit', retryAfter: 'soon' } }, { kind: 'rate-limit' }],
  [{ code: 503 }, { kind: 'outage' }],
  [{ code: -32603, data: { statusCode: 529 } }, { kind: 'outage' }],
  [{ code: -32603, data: { errorKind: 'overloaded' } }, { kind: 'outage' }],
  [{ code: -32603, data: { errorKind: 'model_not_found' } }, { kind: 'unknown-model' }],
  [{ code: 402 }, { kind: 'spend-limit' }],
  [{ code: 413 }, { kind: 'context-full' }],
  [{ code: 429, data: { error: { code: 'insufficient_quota' } } }, { kind: 'spend-limit' }],
  [{ code: 400, data: "This model's maximum context length is 8192 tokens." }, { kind: 'context-full' }],
  [{ code: 400, data: { code: 'content_filter' } }, { kind: 'refusal' }],
  [
    { code: 429, data: 'You exceeded your current quota, please check your plan and billing details.' },
    { kind: 'rate-limit' },
  ],
  [
    { code: 429, data: 'Your quota will reset after 2h3m4s.' },
    { kind: 'rate-limit', retryAfterMs: 7_384_000 },
  ],
  [
    { code: 429, data: 'Try again in 1 day, 2 hours 5 minutes.' },
    { kind: 'rate-limit', retryAfterMs: 93_900_000 },
  ],
  [
    { code: 429, data: 'Please try again in 1m2.5s.' },
    { kind: 'rate-limit', retryAfterMs: 62_500 },
  ],
  [
    { code: 429, data: { resets_at: 1 } },
    { kind: 'rate-limit', retryAfterMs: 0 },
  ],
  [
    { code: 429, data: 'Resets in 3hr 20min' },
    { kind: 'rate-limit', retryAfterMs: 12_000_000 },
  ],
  [{ code: 503, data: 'content filter service temporarily unavailable' }, { kind: 'outage' }],
  [
    { code: 429, data: 'Try again in 20s. Raise your spending limit for more.' },
    { kind: 'rate-limit', retryAfterMs: 20_000 },
  ],
  [{ code: 429, data: 'You have reached your spending limit.' }, { kind: 'spend-limit' }],
  [{ code: 429, data: 'Retry in 3 months.' }, { kind: 'rate-limit' }],
  [{ code: 429, data: `Retry in ${'9'.repeat(400)}s.` }, { kind: 'rate-limit' }],
  [{ code: 429, data: { retryAfter: 1e308 } }, { kind: 'rate-limit' }],
  [{ code: 429, data: 'You will regain access on 2027-13-45 at 00:00 UTC.' }, { kind: 'rate-limit' }],
  [{ code: -32603, data: { details: '401 Incorrect API key provided.' } }, { kind: 'auth' }],
  [{ code: -32603, data: { details: '503 status code (no body)' } }, { kind: 'outage' }],
  [{ code: -32603, data: { details: '404 The model `x` does not exist' } }, { kind: 'unknown-model' }],
  [{ code: -32603, data: { details: '404 page not found' } }, { kind: 'rejected' }],
  [{ code: -32603, data: { details: 'No line 401 in a.js' } }, { kind: 'rejected' }],
  [{ code: 400 }, { kind: 'rejected' }],
  [{ code: -32603, data: '429 rate_limit' }, { kind: 'rejected' }],
];

test("an error is typed by its code and data, and by a vendor's words only for what no status tells", async () => {
  const agent = agentWith({ prompt: ({ prompt }) => Promise.reject(JSON.parse(prompt[0].text)) });
  const { conversation } = await open(agent);
  for (const [error, expected] of ERRORS) {
    const sent = JSON.stringify({ ...error, message: '401? 429?' });
    const message = expect.stringContaining('401? 429?');
    expect.soft(await failureOf(conversation.prompt(sent)), sent).toEqual({ ...expected, message });
  }
});

test('an answer that speaks of rate limits stands', async () => {
  const agent = agentWith({ prompt: (_, { say }) => void say('Error 429: rate limit exceeded') });
  expect((await runTurn(agent)).message).toBe('Error 429: rate limit exceeded');
});

test.each([
  ['exits at once', { initialize: () => process.exit(0) }, 'exit code was 0'],
  ['exits in mid-turn', { prompt: (_, { say }) => say('Done.') && process.exit(0) }, 'exit code was 0'],
  ['is killed', { prompt: () => process.kill(process.pid, 'SIGKILL') }, 'SIGKILL'],
  [
    'sends half a line',
    { prompt: () => process.stdout.write('{"jsonrpc":') && process.exit(0) },
    'middle of a line',
  ],
  ['breaks a message', { prompt: () => console.log('{"jsonrpc":"2.0","id":Loading') }, 'broken message'],
  [
    'prints its usage and exits',
    { initialize: () => console.log('Unknown flag --acp') ?? process.exit(2) },
    '[stdout] Unknown flag --acp',
  ],
  ['gives no session id', { new: () => ({}) }, 'malformed answer to session/new'],
  ['gives no stop reason', { prompt: () => ({ stopReason: null }) }, 'malformed answer to session/prompt'],
  ['sends a malformed chunk', { prompt: (_, { say }) => say(7) }, 'malformed agent_message_chunk'],
  ['speaks another version', { initialize: () => ({ protocolVersion: 2 }) }, 'version 2'],
  ['closes its output and lives', { prompt: (_, { fs, never }) => fs.closeSync(1) ?? never() }, 'stopped'],
])('an agent that %s has crashed', async (_, handlers, words) => {
  const agent = agentWith(handlers);
  expect(await failureOf(runTurn(agent))).toEqual({
    kind: 'crashed',
    message: expect.stringContaining(words),
  });
  expect(isRunning(agent)).toBe(false);
});

test('a crash tells the end of standard error, and keeps what was said', async () => {
  const agent = agentWith({
    prompt: (_, { say, never }) => {
      say('Half done.');
      process.stderr.write(`${'noise\n'.repeat(100_000)}out of memory\n`, () => process.exit(3));
      return never();
    },
  });
  const { conversation, entries } = await open(agent);
  const { message } = await failureOf(conversation.prompt('Go.'));
  expect(message).toMatch(/exit code was 3\.[^]*out of memory$/);
  expect(message.length).toBeLessThan(5000);
  expect(entries).toContainEqual({ type: 'message', text: 'Half done.' });
  expect(await failureOf(conversation.prompt('Again.'))).toMatchObject({ kind: 'crashed' });
});

test('a child that holds the output open does not hide the exit', async () => {
  const agent = agentWith({
    prompt: (_, { spawn, fs }) => {
      const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'inherit' });
      fs.writeFileSync('child', String(child.pid));
      process.exit(0);
    },
  });
  expect(await failureOf(runTurn(agent))).toMatchObject({ kind: 'crashed' });
  await expect.poll(() => isRunning(agent, 'child')).toBe(false);
});

test('an answer given just before the exit stands', async () => {
  const agent = agentWith({
    prompt: (_, { say }) => {
      say('Done.');
      setImmediate(() => process.exit(0));
    },
  });
  expect((await runTurn(agent)).message).toBe('Done.');
});
