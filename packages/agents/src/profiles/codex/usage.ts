import * as z from 'zod';
import type { Metering } from '../../session/metering.ts';
import { countOfAcp, splitInput } from '../../session/token-count.ts';
import { meterFromRecords } from './session-records.ts';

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

/** Reads Codex's rollout files, which are in `sessions/YEAR/MONTH/DAY`. */
export function meterCodex(stateDir: string): Metering {
  let lastTotal: number | undefined;
  const records = meterFromRecords(stateDir, {
    steps: [/^codex$/, /^sessions$/, /^\d+$/, /^\d+$/, /^\d+$/, /^rollout-.*\.jsonl$/],
    marker: '"token_count"',
    requestOf(record) {
      const info = tokenCount.safeParse(record).data?.payload.info;
      if (info === undefined) return undefined;
      const total = info.total_token_usage.input_tokens + info.total_token_usage.output_tokens;
      // Codex repeats the last figures when only its rate limits have changed.
      if (total === lastTotal) return undefined;
      lastTotal = total;
      const last = info.last_token_usage;
      const cached = { cachedRead: last.cached_input_tokens, cachedWrite: last.cache_write_input_tokens };
      return { tokens: splitInput(last.input_tokens, { ...cached, output: last.output_tokens }) };
    },
  });
  return {
    ...records,
    waitsForTools: true,
    // The adapter's output tokens already hold the thought tokens.
    countOf: (tokens) => countOfAcp({ ...tokens, thoughtTokens: 0 }),
  };
}
