import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import { NO_USAGE, type Failure, type FailureKind, type Usage } from '@farero/workflows';
import { failureOfError } from '../../acp/failure-of-error.ts';
import { turnEnd } from '../../acp/schemas.ts';

/** Gemini gives the HTTP status where it kept one, and else 500. Then only the API's words are left. */
const KINDS: [FailureKind, RegExp][] = [
  ['auth', /API key not valid|API key expired|API_KEY_INVALID|invalid_grant/],
  ['unknown-model', /models\/\S+ is not found|Requested entity was not found|Publisher Model .* not found/],
  ['rate-limit', /RESOURCE_EXHAUSTED|exceeded your current quota|exhausted your/],
];

export function failureOf(error: RequestError): Failure {
  const failure = failureOfError(error);
  const named = KINDS.find(([, words]) => words.test(error.message))?.[0];
  const kind = error.code === 404 ? 'unknown-model' : (named ?? failure.kind);
  const [, amount, unit] = /retry (?:in|after) ([\d.]+)(ms|s)/i.exec(error.message) ?? [];
  if (amount === undefined) return { ...failure, kind };
  return { ...failure, kind, retryAfterMs: Math.ceil(Number(amount) * (unit === 's' ? 1000 : 1)) };
}

/** Unlike ACP's, Gemini's input tokens already include the cached ones. */
export function usageOf(answer: unknown): Usage | undefined {
  const { usage } = turnEnd.parse(answer);
  if (!usage) return undefined;
  return {
    ...NO_USAGE,
    inputTokens: usage.inputTokens,
    outputTokens: usage.outputTokens + (usage.thoughtTokens ?? 0),
  };
}
