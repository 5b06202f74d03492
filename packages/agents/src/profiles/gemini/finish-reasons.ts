// Over ACP, Gemini ends a turn normally however the model's last reply ended: cut, blocked, malformed or empty.
// A script that Node loads before Gemini reports the reason, and with it the reply's usage.
import type { Failure, FailureKind } from '@farero/workflows';
import * as z from 'zod';
import { promptResponse } from '../../acp/schemas.ts';
import { excerpt } from '../../excerpt.ts';
import type { Launch, Setup } from '../profile.ts';

/** Wraps `JSON.parse`, because that is the only code that Gemini's clients for each kind of login share. */
export const PRELOAD = `
const { FARERO_NODE_OPTIONS: options } = process.env;
delete process.env.FARERO_NODE_OPTIONS;
if (options) process.env.NODE_OPTIONS = options;
else delete process.env.NODE_OPTIONS;

const write = process.stdout.write.bind(process.stdout);
const { parse } = JSON;
JSON.parse = (...args) => {
  const value = parse(...args);
  const chunk = value?.response ?? value;
  const candidate = chunk?.candidates?.[0];
  const parts = candidate?.content?.parts;
  const hasContent = Array.isArray(parts) && parts.some((part) => part?.functionCall || (part?.text && !part.thought));
  const reason = candidate?.finishReason || chunk?.promptFeedback?.blockReason;
  const callsTool = hasContent && parts.some((part) => part?.functionCall);
  // Earlier chunks have running totals. Gemini itself counts the one that has a reason.
  const usage = reason ? chunk.usageMetadata : undefined;
  if (reason || hasContent)
    write(JSON.stringify({ jsonrpc: '2.0', method: '_farero/reply', params: { reason, hasContent, callsTool, usage } }) + '\\n');
  return value;
};
`;

/** The variables that load the script at `file`. It puts the user's own options back for Gemini's commands. */
export function preloadVariables(file: string, { NODE_OPTIONS = '' }: Launch['env']): Record<string, string> {
  const quoted = `"${file.replace(/["\\]/g, '\\$&')}"`;
  return { NODE_OPTIONS: `${NODE_OPTIONS} --require ${quoted}`.trim(), FARERO_NODE_OPTIONS: NODE_OPTIONS };
}

const REFUSALS = ['SAFETY', 'RECITATION', 'BLOCKLIST', 'PROHIBITED_CONTENT', 'SPII', 'LANGUAGE'];

/** One chunk of a reply. Only the last has a reason. */
const reply = z.object({ reason: z.string().optional(), hasContent: z.boolean() });

export function watchReplies(): Pick<Setup, 'onExtension' | 'failureOfAnswer'> {
  let last: z.infer<typeof reply> | undefined;
  let turnHasContent = false;
  return {
    onExtension(method, params): undefined {
      if (method !== '_farero/reply') return;
      last = reply.safeParse(params).data;
      turnHasContent ||= last?.hasContent ?? false;
    },
    failureOfAnswer(answer): Failure | undefined {
      const failure = last && failureOfReply(last.reason, turnHasContent);
      last = undefined;
      turnHasContent = false;
      const { stopReason } = promptResponse.parse(answer);
      // Gemini gives this stop reason only for a request that it finds too large to send.
      if (stopReason === 'max_tokens')
        return { kind: 'context-full', message: "The conversation no longer fits in the model's context." };
      return stopReason === 'end_turn' ? failure : undefined;
    },
  };
}

function failureOfReply(reason: string | undefined, turnHasContent: boolean): Failure | undefined {
  if (reason === undefined) return { kind: 'outage', message: "The model's reply broke off." };
  if (reason !== 'STOP')
    return { kind: kindOf(reason), message: `The model's reply ended with ${excerpt(reason, 100)}.` };
  // Gemini forgets a prompt whose first reply is empty, so only a new attempt can repeat it.
  return turnHasContent ? undefined : { kind: 'outage', message: "The model's reply was empty." };
}

/** A malformed reply counts as an outage, so that the engine retries it. Gemini's own retries are off. */
function kindOf(reason: string): FailureKind {
  if (reason === 'MAX_TOKENS') return 'cut-off';
  return REFUSALS.includes(reason) ? 'refusal' : 'outage';
}
