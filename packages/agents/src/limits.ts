import { AgentError } from './agent-error.ts';

const MEBI = 1024 * 1024;

export interface Limit {
  max: number;
  /** Completes "The agent sent more than ...". */
  wording: string;
}

/** What the engine accepts from an agent. */
export const limits = {
  line: { max: 32 * MEBI, wording: '32 MiB in one line' },
  output: { max: 384 * MEBI, wording: '384 MiB of output in one turn' },
  turnText: { max: 16 * MEBI, wording: `${16 * MEBI} characters of messages and thoughts in one turn` },
  stderr: { max: 16 * MEBI, wording: `${16 * MEBI} characters of standard error in one turn` },
  skippedLines: { max: 100_000, wording: '100000 lines that are not ACP in one turn' },
  toolCalls: { max: 10_000, wording: '10000 tool calls in one turn' },
  openCalls: { max: 64 * MEBI, wording: `${64 * MEBI} characters in unfinished tool calls` },
  requests: { max: 50_000, wording: '50000 requests in one turn' },
  openRequests: { max: 64 * MEBI, wording: `${64 * MEBI} characters in requests with no answer read` },
} satisfies Record<string, Limit>;

export function enforceLimit(limit: Limit, amount: number): void {
  if (amount <= limit.max) return;
  throw new AgentError({ kind: 'flooded', message: `The agent sent more than ${limit.wording}.` });
}
