// The tokens that a model's answer states, in the formats of Anthropic, OpenAI and Google.
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import * as z from 'zod';
import { maxCounts, NO_TOKENS, splitInput, type TokenCount } from '../usage/token-count.ts';
import { tryParseJson } from '../try-parse-json.ts';

/** Of a JSON answer, or one event. A longer one is not read. */
const MAX_CHARS = 32 * 1024 * 1024;

const count = z.int().nonnegative().catch(0);
const details = z.object({ cached_tokens: count }).catch({ cached_tokens: 0 });

const usage = z
  .object({
    input_tokens: count,
    output_tokens: count,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
    input_tokens_details: details,
    prompt_tokens: count,
    completion_tokens: count,
    prompt_tokens_details: details,
    promptTokenCount: count,
    cachedContentTokenCount: count,
    candidatesTokenCount: count,
    thoughtsTokenCount: count,
  })
  .transform((given): TokenCount => {
    const output =
      given.output_tokens || given.completion_tokens || given.candidatesTokenCount + given.thoughtsTokenCount;
    const { cache_read_input_tokens: read, cache_creation_input_tokens: cachedWrite } = given;
    const cachedRead =
      read ||
      given.input_tokens_details.cached_tokens ||
      given.prompt_tokens_details.cached_tokens ||
      given.cachedContentTokenCount;
    // Only Anthropic leaves cached tokens out of the input.
    const input = given.prompt_tokens || given.promptTokenCount || given.input_tokens + read + cachedWrite;
    return splitInput(input, { cachedRead, cachedWrite, output });
  });

const holder = z.object({ usage: usage.nullish(), usageMetadata: usage.nullish() });
const event = holder.extend({ message: holder.optional(), response: holder.optional() });

/** Calls `onEnd` with the answer's tokens once it has ended or was cut off. */
export function readUsage(answer: Readable, contentType = '', onEnd: (tokens: TokenCount) => void): void {
  const isStream = contentType.startsWith('text/event-stream');
  if (!isStream && !contentType.includes('json')) return;
  let tokens = NO_TOKENS;
  const read = (json: string): void => {
    if (!json.includes('"usage')) return;
    // Without server-sent events, Google streams a list.
    for (const one of [tryParseJson(json)].flat()) {
      const { message, response, ...top } = event.safeParse(one).data ?? {};
      const { usage, usageMetadata }: z.infer<typeof holder> = { ...top, ...message, ...response };
      tokens = laterOf(tokens, usage ?? usageMetadata ?? NO_TOKENS);
    }
  };
  let unread = '';
  let unreadChars = 0;
  const events = createParser({
    onEvent({ data }) {
      unreadChars = 0;
      read(data);
    },
  });
  const decoder = new StringDecoder();
  answer.on('data', (chunk: Buffer) => {
    if ((unreadChars += chunk.length) > MAX_CHARS) return;
    if (isStream) events.feed(decoder.write(chunk));
    else unread += decoder.write(chunk);
  });
  answer.once('close', () => {
    read(unread);
    onEnd(tokens);
  });
}

/** Figures within an answer are running totals, and a later event may leave some out or be the first to tell of the cache. */
function laterOf(before: TokenCount, next: TokenCount): TokenCount {
  return { ...maxCounts(before, next), freshInput: next.freshInput || before.freshInput };
}
