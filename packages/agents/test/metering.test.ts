import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { addUsage, NO_USAGE } from '@farero/workflows';
import { expect, onTestFinished, test } from 'vitest';
import { meterClaude } from '../src/profiles/claude/usage.ts';
import { meterCodex } from '../src/profiles/codex/usage.ts';
import { GEMINI_METERING } from '../src/profiles/gemini/usage.ts';
import { OPENCODE_METERING } from '../src/profiles/opencode/usage.ts';
import { createRecordReader } from '../src/profiles/codex/session-records.ts';
import { UsageMeter } from '../src/usage/usage-meter.ts';

/** A dollar for each token of input, and nothing for the rest. */
const price = { input: 1e6, output: 0, cachedRead: 0, cachedWrite: 0, source: 'table' };

function startTurn(metering, resumed = false) {
  const given = [];
  const options = { provider: {}, model: {}, price, onUsage: (usage) => given.push(usage) };
  const meter = new UsageMeter(options, metering, resumed);
  meter.beginTurn();
  const claude = (message) => meter.onNotification('_claude/sdkMessage', { message });
  const start = (id, input_tokens) =>
    claude({
      type: 'stream_event',
      event: { type: 'message_start', message: { id, usage: { input_tokens } } },
    });
  return {
    meter,
    claude,
    start,
    total: () => given.reduce(addUsage, NO_USAGE),
    report: (amount) => meter.onUpdate({ sessionUpdate: 'usage_update', cost: { amount, currency: 'USD' } }),
    request(id, input, stop_reason = 'tool_use') {
      start(id, input);
      claude({ type: 'assistant', message: { id, usage: { input_tokens: input } } });
      const event = { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 1 } };
      claude({ type: 'stream_event', event });
    },
  };
}

function stateFolder(subfolder) {
  const stateDir = mkdtempSync(path.join(tmpdir(), 'metering-'));
  onTestFinished(() => rmSync(stateDir, { recursive: true }));
  mkdirSync(path.join(stateDir, subfolder), { recursive: true });
  return [stateDir, path.join(stateDir, subfolder)];
}

test('a request counts at once, the last when its turn ends, and a reported cost replaces the estimates', () => {
  const { meter, request, report, total } = startTurn(meterClaude());
  request('a', 10);
  request('b', 20, 'end_turn');
  expect(total()).toMatchObject({ inputTokens: 10, cost: 10, costSource: 'estimated' });
  report(7);
  meter.onAnswer({ stopReason: 'end_turn', usage: { inputTokens: 30, outputTokens: 2 } });
  meter.endTurn();
  expect(total()).toEqual({ inputTokens: 30, outputTokens: 2, cost: 7, costSource: 'reported' });
});

test("Claude's side requests count at the answer, and hide no request of the next turn", () => {
  const { meter, request, total } = startTurn(meterClaude());
  request('a', 10);
  const model_usage = [10, 500].map((inputTokens) => ({ token_count: { inputTokens } }));
  const usage = { inputTokens: 10, outputTokens: 1 };
  meter.onAnswer({ stopReason: 'end_turn', usage, _meta: { quota: { model_usage } } });
  meter.endTurn();
  expect(total()).toMatchObject({ inputTokens: 510, outputTokens: 1 });
  meter.beginTurn();
  request('b', 20);
  expect(total()).toMatchObject({ inputTokens: 530, outputTokens: 2 });
});

const relayed = (freshInput) => ({ freshInput, cachedRead: 0, cachedWrite: 0, output: 1 });

test("a command's own requests through the relay count during the turn, and keep their cost beside the agent's", () => {
  const { meter, request, report, total } = startTurn(meterClaude());
  for (const turn of [1, 2]) {
    meter.beginTurn();
    request(`a${turn}`, 10);
    for (const input of [10, 100, 100, 100]) meter.onRelayed(relayed(input));
    expect(total().inputTokens).toBeGreaterThanOrEqual((turn - 1) * 330 + 100);
    request(`b${turn}`, 20, 'end_turn');
    meter.onRelayed(relayed(20));
    report(7 * turn);
    meter.onAnswer({ stopReason: 'end_turn', usage: { inputTokens: 30, outputTokens: 2 } });
    meter.endTurn();
    expect(total()).toMatchObject({ inputTokens: 330 * turn, outputTokens: 5 * turn, cost: 307 * turn });
  }
});

test('requests that the relay sees and the agent reports late count once, at the reported cost', () => {
  const { meter, report, total } = startTurn(meterClaude());
  for (const input of [10, 10, 10, 10]) meter.onRelayed(relayed(input));
  expect(total()).toMatchObject({ inputTokens: 20, cost: 20 });
  report(7);
  meter.onAnswer({
    stopReason: 'end_turn',
    usage: { inputTokens: 10, cachedReadTokens: 30, outputTokens: 4 },
  });
  meter.endTurn();
  expect(total()).toMatchObject({ inputTokens: 40, outputTokens: 4, cost: 7, costSource: 'reported' });
});

test('a turn that dies keeps its requests: streamed, not streamed and cut short', () => {
  const { meter, request, claude, start, total } = startTurn(meterClaude());
  request('a', 1);
  claude({ type: 'assistant', message: { id: 'b', stop_reason: 'tool_use', usage: { input_tokens: 20 } } });
  start('c', 300);
  meter.endTurn();
  expect(total()).toMatchObject({ inputTokens: 321, cost: 321 });
});

test('after a resume the first total, which may hold earlier processes, only sets the base', () => {
  const { meter, request, report, total } = startTurn(meterClaude(), true);
  request('a', 10);
  report(500);
  meter.endTurn();
  meter.beginTurn();
  request('b', 10);
  report(503);
  expect(total()).toMatchObject({ cost: 13, estimatedCost: 10 });
});

test('after a resume the first total caps the estimates', () => {
  const { meter, request, report, total } = startTurn(meterClaude(), true);
  request('a', 10);
  report(4);
  meter.onAnswer({ stopReason: 'end_turn', usage: { inputTokens: 12, outputTokens: 1 } });
  meter.endTurn();
  expect(total()).toMatchObject({ inputTokens: 12, cost: 4, estimatedCost: 4, costSource: 'estimated' });
});

test("opencode's cost of a request stands unless it is zero, and a request cut in its tool call is unknown", () => {
  const { meter, report, total } = startTurn(OPENCODE_METERING);
  const tokens = { input: 10, output: 1, reasoning: 1, cache: { read: 5, write: 0 } };
  for (const cost of [2, 0]) meter.onNotification('_farero/step', { tokens, cost });
  report(2);
  meter.onUpdate({ sessionUpdate: 'tool_call' });
  meter.onAnswer({ stopReason: 'cancelled' });
  meter.endTurn();
  expect(total()).toMatchObject({ inputTokens: 30, outputTokens: 4, cost: 12, partialCost: true });
});

test("Codex's records count once each: not history, repeats or half a line, nor again with the answer", () => {
  const [stateDir, folder] = stateFolder('codex/sessions/2026/01/02');
  const write = (text) => appendFileSync(path.join(folder, 'rollout-1.jsonl'), text);
  const line = (sum, last) => {
    const [total_token_usage, last_token_usage] = [sum, last].map((n) => ({
      input_tokens: n,
      output_tokens: 0,
    }));
    return `${JSON.stringify({ payload: { type: 'token_count', info: { total_token_usage, last_token_usage } } })}\n`;
  };
  write(line(500, 500));
  const { meter, total } = startTurn(meterCodex(stateDir), true);
  const hear = () => meter.onNotification('session/update', { update: { sessionUpdate: 'usage_update' } });
  write(`${line(500, 500)}"token_count" broken\n${line(510, 10)}${line(530, 20).slice(0, 50)}`);
  hear();
  expect(total().inputTokens).toBe(10);
  meter.onAnswer({ stopReason: 'end_turn', usage: { inputTokens: 30, outputTokens: 0 } });
  write(line(530, 20).slice(50) + line(534, 4));
  hear();
  expect(total()).toMatchObject({ inputTokens: 34, cost: 34 });
});

test("Gemini's requests count by the last chunk of each, also those that its answer leaves out", () => {
  const { meter, total } = startTurn(GEMINI_METERING);
  const usage = {
    promptTokenCount: 10,
    cachedContentTokenCount: 4,
    candidatesTokenCount: 1,
    thoughtsTokenCount: 2,
  };
  meter.onNotification('_farero/reply', { hasContent: true, callsTool: false });
  meter.onNotification('_farero/reply', { reason: 'STOP', callsTool: true, usage });
  meter.onNotification('_farero/reply', { reason: 'STOP', callsTool: false, usage });
  expect(total()).toMatchObject({ inputTokens: 10, cachedReadTokens: 4, outputTokens: 3 });
  const answered = { inputTokens: 10, cachedReadTokens: 4, outputTokens: 1, thoughtTokens: 2 };
  meter.onAnswer({ stopReason: 'end_turn', usage: answered });
  expect(total()).toMatchObject({ inputTokens: 20, cachedReadTokens: 8, outputTokens: 6 });
});

function numberedRecords() {
  const [stateDir] = stateFolder('.');
  const read = createRecordReader(stateDir, [/./], '"mark"');
  return {
    file: (name) => path.join(stateDir, name),
    look: () => read().map((record) => record?.mark),
  };
}

test('among records, a link and a pipe are not read', () => {
  const { file, look } = numberedRecords();
  appendFileSync(file('a'), '{"mark":1}\n');
  symlinkSync(file('a'), file('link'));
  execFileSync('mkfifo', [file('pipe')]);
  expect(look()).toEqual([1]);
});

test('a look parses only so many lines, the newest, and none that is too long', () => {
  const { file, look } = numberedRecords();
  const long = JSON.stringify({ mark: 'long', text: 'x'.repeat(3 << 20) });
  appendFileSync(file('a'), `${'"mark"x\n'.repeat(10_000)}{"mark":1}\n${long}\n\n\n{"mark":2}\n`);
  expect(look()).toEqual([...Array(2046).fill(undefined), 1, 2]);
  expect(look()).toEqual([]);
});

test('a huge line that never ends hides no record, beside it or after it', () => {
  const { file, look } = numberedRecords();
  appendFileSync(file('a'), '');
  for (const mark of [1, 2, 3]) {
    truncateSync(file('a'), mark * (16 << 20));
    appendFileSync(file('b'), `{"mark":${mark}}\n`);
    expect(look()).toEqual([mark]);
  }
  appendFileSync(file('a'), '\n{"mark":4}\n');
  expect(look()).toEqual([4]);
});
