import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import type { FailureKind } from '@farero/workflows';
import * as z from 'zod';
import type { DetailedFailure } from '../agent-error.ts';
import { excerpt } from '../excerpt.ts';
import { refineByErrorText, withRetryAfter } from './error-text.ts';
import { plainError } from './plain-error.ts';

export const AUTH_REQUIRED = -32000;

/** From the `errorKind` in an error's data. */
export const KINDS_BY_NAME = new Map<unknown, FailureKind>([
  ['authentication_failed', 'auth'],
  ['rate_limit', 'rate-limit'],
  ['billing_error', 'spend-limit'],
  ['overloaded', 'outage'],
  ['server_error', 'outage'],
  ['model_not_found', 'unknown-model'],
  ['refusal', 'refusal'],
  ['context_length_exceeded', 'context-full'],
  ['max_output_tokens', 'cut-off'],
]);

/** OpenAI's and Anthropic's client libraries begin an error's message with its HTTP status. */
const UNCAUGHT_STATUS = /^([45]\d\d) /;

const numeric = z.union([z.number(), z.string().min(1).transform(Number)]).pipe(z.number().nonnegative());
const optionalNumeric = numeric.optional().catch(undefined);
const errorData = z
  .object({
    errorKind: z.unknown().optional(),
    /** Where ACP's SDK puts the message of an error that the agent did not catch. */
    details: z.string().optional().catch(undefined),
    status: optionalNumeric,
    statusCode: optionalNumeric,
    retryAfterMs: optionalNumeric,
    /** Seconds, as in HTTP's Retry-After. */
    retryAfter: optionalNumeric,
  })
  .catch({});

export function failureOfError(error: RequestError): DetailedFailure {
  const data = errorData.parse(error.data);
  const uncaught = UNCAUGHT_STATUS.exec(data.details ?? '')?.[1];
  const status = data.status ?? data.statusCode ?? (uncaught === undefined ? error.code : Number(uncaught));
  const isUnknownModel = status === 404 && /\bmodel/i.test(data.details ?? error.message);
  const kind = KINDS_BY_NAME.get(data.errorKind) ?? (isUnknownModel ? 'unknown-model' : kindOfStatus(status));
  const details = detailsOf(error);
  const message = `The agent reported an error: ${plainError(error.message, error.data)}`;
  const wait = data.retryAfterMs ?? (data.retryAfter === undefined ? undefined : data.retryAfter * 1000);
  return refineByErrorText(withRetryAfter({ kind, message, details }, wait), details);
}

export function detailsOf({ code, message, data }: RequestError): string {
  const rest = data === undefined || data === null ? '' : ` ${excerpt(data, 1000)}`;
  return `error ${code}: ${excerpt(message, 1000)}${rest}`;
}

function kindOfStatus(status: number): FailureKind {
  if (status === AUTH_REQUIRED || status === 401) return 'auth';
  if (status === 402) return 'spend-limit';
  if (status === 413) return 'context-full';
  if (status === 429) return 'rate-limit';
  return status >= 500 && status <= 599 ? 'outage' : 'rejected';
}
