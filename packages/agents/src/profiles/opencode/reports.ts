// Over ACP, opencode retries in silence for as long as a provider asks, gives an error with no status, and counts
// only a turn's last request. A plugin reports all three.
import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import { addUsage, NO_USAGE, type Failure, type FailureKind, type Usage } from '@farero/workflows';
import * as z from 'zod';
import { excerpt } from '../../excerpt.ts';
import type { Setup } from '../profile.ts';

/** No event has the status of a request that is being retried, so the plugin notes that itself. */
export const PLUGIN = `
export const report = async () => {
  const send = (name, params) =>
    process.stdout.write(JSON.stringify({ jsonrpc: '2.0', method: '_farero/' + name, params }) + '\\n');
  const { fetch } = globalThis;
  let status;
  globalThis.fetch = Object.assign(async (...request) => {
    const response = await fetch(...request);
    if (!response.ok) status = response.status;
    return response;
  }, fetch);
  return {
    'chat.params': async () => void (status = undefined),
    async event({ event: { type, properties } }) {
      if (type === 'session.status' && properties.status.type === 'retry') send('retry', { ...properties.status, status });
      if (type === 'session.error') send('error', { status: properties.error?.data?.statusCode });
      if (type === 'message.part.updated' && properties.part.type === 'step-finish') send('step', properties.part.tokens);
    },
  };
};
`;

/** After an outage opencode may try once more, if it does so this soon. All else is for the engine's fallback. */
const PATIENCE_MS = 3000;

const KINDS = new Map<number | undefined, FailureKind>([
  [401, 'auth'],
  [403, 'auth'],
  [404, 'unknown-model'],
  [429, 'rate-limit'],
]);

const status = z.number().optional();
const report = z.discriminatedUnion('method', [
  z.object({
    method: z.literal('_farero/retry'),
    params: z.object({ attempt: z.number(), next: z.number(), message: z.string(), status }),
  }),
  z.object({ method: z.literal('_farero/error'), params: z.object({ status }) }),
  z.object({
    method: z.literal('_farero/step'),
    params: z.object({
      input: z.number(),
      output: z.number(),
      reasoning: z.number(),
      cache: z.object({ read: z.number(), write: z.number() }),
    }),
  }),
]);

/** Listens to the plugin of one process. */
export function readReports(): Pick<Setup, 'onExtension' | 'failureOf' | 'usageOf'> {
  let used: Usage | undefined;
  let lastKind: FailureKind | undefined;
  return {
    onExtension(method, params): Failure | undefined {
      const { data } = report.safeParse({ method, params });
      if (data?.method === '_farero/error') lastKind = KINDS.get(data.params.status);
      if (data?.method === '_farero/step') {
        const { input, output, reasoning, cache } = data.params;
        const tokens = { inputTokens: input + cache.read + cache.write, outputTokens: output + reasoning };
        used = addUsage(used ?? NO_USAGE, { ...NO_USAGE, ...tokens });
      }
      if (data?.method !== '_farero/retry') return undefined;
      const { attempt, next, message, status } = data.params;
      const retryAfterMs = Math.max(0, Math.ceil(next - Date.now()));
      const kind = KINDS.get(status) ?? 'outage';
      if (kind === 'outage' && attempt === 1 && retryAfterMs <= PATIENCE_MS) return undefined;
      return { kind, message: answered(message), retryAfterMs };
    },
    failureOf: ({ message }: RequestError) => lastKind && { kind: lastKind, message: answered(message) },
    usageOf() {
      const turn = used;
      used = undefined;
      return turn;
    },
  };
}

function answered(message: string): string {
  return `The model's provider answered: ${excerpt(message, 1000)}`;
}
