import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import type { Failure, FailureKind } from '@farero/workflows';
import * as z from 'zod';
import { excerpt } from '../excerpt.ts';

const AUTH_REQUIRED = -32000;

const kindsByName = new Map<unknown, FailureKind>([
  ['authentication_failed', 'auth'],
  ['rate_limit', 'rate-limit'],
  ['overloaded', 'outage'],
  ['server_error', 'outage'],
  ['model_not_found', 'unknown-model'],
]);

const figure = z.union([z.number(), z.string().min(1).transform(Number)]).pipe(z.number().nonnegative());
const optionalFigure = figure.optional().catch(undefined);
const errorData = z
  .object({
    errorKind: z.unknown().optional(),
    status: optionalFigure,
    statusCode: optionalFigure,
    retryAfterMs: optionalFigure,
    /** Seconds, as in HTTP's Retry-After. */
    retryAfter: optionalFigure,
  })
  .catch({});

/** Types an error response by its code and data. Its text is only passed on. */
export function failureOfError(error: RequestError): Failure {
  const data = errorData.parse(error.data);
  const kind = kindsByName.get(data.errorKind) ?? kindOfStatus(data.status ?? data.statusCode ?? error.code);
  const details = error.data === undefined || error.data === null ? '' : ` ${excerpt(error.data, 1000)}`;
  const message = `The agent answered with error ${error.code}: ${excerpt(error.message, 1000)}${details}`;
  const wait = data.retryAfterMs ?? (data.retryAfter === undefined ? undefined : data.retryAfter * 1000);
  return { kind, message, ...(wait !== undefined && { retryAfterMs: Math.ceil(wait) }) };
}

function kindOfStatus(status: number): FailureKind {
  if (status === AUTH_REQUIRED || status === 401) return 'auth';
  if (status === 429) return 'rate-limit';
  return status >= 500 && status <= 599 ? 'outage' : 'rejected';
}
