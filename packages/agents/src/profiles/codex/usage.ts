import * as z from 'zod';
import type { Metering, ModelRequest } from '../../usage/metering.ts';
import { countOfAcp, splitInput } from '../../usage/token-count.ts';
import { createRecordReader } from './session-records.ts';

const count = z.int().nonnegative();
const tokenCount = z.object({
  payload: z.object({
    type: z.literal('token_count'),
    info: z.object({
      total_token_usage: z.object({ input_tokens: count, output_tokens: count }),
      last_token_usage: z.object({
        input_tokens: count,
        cached_input_tokens: count.default(0),
        cache_write_input_tokens: count.default(0),
        output_tokens: count,
      }),
    }),
  }),
});

/** The updates that can follow a request. Which one comes after Codex has written its record varies. */
const afterRequest = z.object({
  update: z.union([
    z.object({ sessionUpdate: z.literal(['usage_update', 'tool_call']) }),
    z.object({ sessionUpdate: z.literal('tool_call_update'), status: z.string() }),
  ]),
});

/** Codex records each session in `sessions/YEAR/MONTH/DAY`. */
const ROLLOUT_FILES = [/^codex$/, /^sessions$/, /^\d+$/, /^\d+$/, /^\d+$/, /^rollout-.*\.jsonl$/];

/** Over ACP, Codex gives only the size of each request. Its session records have the tokens by kind. */
export function meterCodex(stateDir: string): Metering {
  const readNewRecords = createRecordReader(stateDir, ROLLOUT_FILES, '"token_count"');
  let lastTotal: number | undefined;
  const drain = (): ModelRequest[] =>
    readNewRecords().flatMap((record) => {
      const info = tokenCount.safeParse(record).data?.payload.info;
      if (info === undefined) return [];
      const total = info.total_token_usage.input_tokens + info.total_token_usage.output_tokens;
      // Codex repeats the last figures when only its rate limits have changed.
      if (total === lastTotal) return [];
      lastTotal = total;
      const last = info.last_token_usage;
      const cached = { cachedRead: last.cached_input_tokens, cachedWrite: last.cache_write_input_tokens };
      return { tokens: splitInput(last.input_tokens, { ...cached, output: last.output_tokens }) };
    });
  return {
    drain,
    onNotification: (_method, params) => (afterRequest.safeParse(params).success ? drain() : []),
    waitsForTools: true,
    // The adapter's output tokens already hold the thought tokens.
    countOf: (tokens) => countOfAcp({ ...tokens, thoughtTokens: 0 }),
  };
}
