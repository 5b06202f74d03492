// Over ACP, opencode retries in silence for as long as a provider asks, gives an error with no status, counts only a
// turn's last request, takes a cut reply for whole, and sends a compaction's summary as a message. A plugin reports all
// of these.
import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import type { FailureKind } from '@farero/workflows';
import * as z from 'zod';
import { failureOfError } from '../../acp/failure-of-error.ts';
import { refineByErrorText, withRetryAfter } from '../../acp/error-text.ts';
import { plainError } from '../../acp/plain-error.ts';
import type { DetailedFailure } from '../../agent-error.ts';
import { excerpt } from '../../excerpt.ts';
import type { Setup } from '../profile.ts';

/** The plugin wraps `fetch`, because no opencode event has the response to a request that is being retried. */
export const REPORT_PLUGIN = `
export const report = async () => {
  const send = (name, params) =>
    process.stdout.write(JSON.stringify({ jsonrpc: '2.0', method: '_farero/' + name, params }) + '\\n');
  const { fetch } = globalThis;
  let status, body, isAnswered, usedTool;
  const summaries = new Set();
  globalThis.fetch = Object.assign(async (...request) => {
    const response = await fetch(...request);
    if (!response.ok) {
      status = response.status;
      body = (await response.clone().text().catch(() => '')).slice(0, 4000);
    }
    return response;
  }, fetch);
  return {
    'chat.message': async () => void (isAnswered = false),
    async 'chat.params'({ agent }) {
      status = body = undefined;
      if (agent !== 'compaction') isAnswered = usedTool = false;
    },
    // Told to go on after its final answer, the model would add a message that says nothing.
    'experimental.compaction.autocontinue': async (_, output) => void (output.enabled &&= !isAnswered),
    async event({ event: { type, properties } }) {
      if (type === 'session.status' && properties.status.type === 'retry') send('retry', { ...properties.status, status, body });
      if (type === 'session.error') send('error', { status: properties.error?.data?.statusCode, body });
      const { info, part } = properties;
      if (type === 'message.updated' && info.summary === true && !summaries.has(info.id)) {
        summaries.add(info.id);
        send('summary', { id: info.id });
      }
      if (part?.type === 'tool' && part.state.status === 'pending') usedTool = true;
      if (part?.type === 'step-finish' && !summaries.has(part.messageID)) {
        isAnswered = !usedTool && ['stop', 'length'].includes(part.reason);
        send('finish', { reason: part.reason });
      }
      if (type === 'message.part.updated' && properties.part.type === 'step-finish') send('step', properties.part);
    },
  };
};
`;

/** opencode may retry an outage once, within this time. Any other retry fails the turn, so the engine can fall back. */
const MAX_SILENT_RETRY_MS = 3000;

/** Several are kept, because the plugin can announce the next summary before ACP delivers this one's text. */
const MAX_SUMMARY_IDS = 16;

const KINDS = new Map<number | undefined, FailureKind>([
  [401, 'auth'],
  [402, 'spend-limit'],
  [403, 'auth'],
  [404, 'unknown-model'],
  [429, 'rate-limit'],
]);

const status = z.number().optional();
const body = z.string().default('');
const report = z.discriminatedUnion('method', [
  z.object({
    method: z.literal('_farero/retry'),
    params: z.object({ attempt: z.number(), next: z.number(), message: z.string(), status, body }),
  }),
  z.object({ method: z.literal('_farero/error'), params: z.object({ status, body }) }),
  z.object({ method: z.literal('_farero/summary'), params: z.object({ id: z.string() }) }),
  z.object({ method: z.literal('_farero/finish'), params: z.object({ reason: z.string() }) }),
]);

const overflow = z.object({ errorName: z.literal('ContextOverflowError') });

export function readReports(): Pick<Setup, 'onExtension' | 'failureOf' | 'failureOfAnswer' | 'isSummary'> {
  let lastError: { status?: number; body: string } | undefined;
  let summaries: string[] = [];
  let isCut = false;
  return {
    onExtension(method, params): DetailedFailure | undefined {
      const { data } = report.safeParse({ method, params });
      if (data?.method === '_farero/error') lastError = data.params;
      if (data?.method === '_farero/summary')
        summaries = [data.params.id, ...summaries].slice(0, MAX_SUMMARY_IDS);
      if (data?.method === '_farero/finish') isCut = data.params.reason === 'length';
      if (data?.method !== '_farero/retry') return undefined;
      const { attempt, next, message, status, body } = data.params;
      const failure = failureOfResponse(KINDS.get(status) ?? 'outage', message, body);
      const waitMs = next - Date.now();
      if (failure.kind === 'outage' && attempt === 1 && waitMs <= MAX_SILENT_RETRY_MS) return undefined;
      // opencode's wait is a guess unless it got Retry-After, so it is not used for a spend limit.
      if (failure.kind === 'spend-limit') return failure;
      return withRetryAfter(failure, Math.max(waitMs, failure.retryAfterMs ?? 0));
    },
    failureOf(error: RequestError): DetailedFailure {
      const { status, body = '' } = lastError ?? {};
      lastError = undefined;
      if (overflow.safeParse(error.data).success)
        return {
          ...failureOfError(error),
          kind: 'context-full',
          message: formatProviderError(error.message),
        };
      const kind = KINDS.get(status);
      return kind
        ? failureOfResponse(kind, error.message, body)
        : refineByErrorText(failureOfError(error), body);
    },
    failureOfAnswer(): DetailedFailure | undefined {
      if (!isCut) return undefined;
      isCut = false;
      return { kind: 'cut-off', message: "The model's reply was cut at its limit on output." };
    },
    isSummary: (id) => id !== undefined && summaries.includes(id),
  };
}

function failureOfResponse(kind: FailureKind, message: string, body: string): DetailedFailure {
  const text = `${excerpt(message, 1000)}\n${body}`;
  return refineByErrorText(
    { kind, message: formatProviderError(message), details: excerpt(text, 2000) },
    text,
  );
}

function formatProviderError(message: string): string {
  return `The model's provider answered: ${plainError(message)}`;
}
