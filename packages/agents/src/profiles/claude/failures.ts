import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import * as z from 'zod';
import { failureOfError } from '../../acp/failure-of-error.ts';
import { withRetryAfter } from '../../acp/error-text.ts';
import type { DetailedFailure } from '../../agent-error.ts';
import { MAX_RETRY_WAIT_MS, type Setup } from '../profile.ts';

/** The messages of Claude's SDK that carry a retry time. The adapter passes them on when asked. */
export const RETRY_MESSAGES = [{ type: 'system', subtype: 'api_retry' }, { type: 'rate_limit_event' }];

const retry = z.object({
  message: z.object({ retry_delay_ms: z.number(), error_status: z.number().nullable() }),
});
const planLimit = z.object({
  message: z.object({ rate_limit_info: z.object({ status: z.string(), resetsAt: z.number().optional() }) }),
});
const accountError = z.object({
  errorKind: z.enum([
    'oauth_org_not_allowed',
    'account_on_hold',
    'verification_required',
    'cloud_credential_error',
  ]),
});

export function watchFailures(): Pick<Setup, 'failureOf' | 'onExtension'> {
  /** When a subscription's spent allowance comes back, in seconds since the epoch. */
  let resetsAt: number | undefined;
  return {
    onExtension(_method, params): DetailedFailure | undefined {
      const limit = planLimit.safeParse(params).data?.message.rate_limit_info;
      if (limit) resetsAt = limit.status === 'rejected' ? limit.resetsAt : undefined;
      return failureOfLongWait(params);
    },
    failureOf(error: RequestError): DetailedFailure {
      const failure = failureOfError(error);
      if (accountError.safeParse(error.data).success) return { ...failure, kind: 'auth' };
      if (resetsAt === undefined || !['rate-limit', 'spend-limit'].includes(failure.kind)) return failure;
      // Claude may report spent credit for extra usage, but the subscription's allowance resets, so this is a rate
      // limit.
      return withRetryAfter({ ...failure, kind: 'rate-limit' }, resetsAt * 1000 - Date.now());
    },
  };
}

function failureOfLongWait(params: unknown): DetailedFailure | undefined {
  const wait = retry.safeParse(params).data?.message;
  if (wait === undefined || wait.retry_delay_ms <= MAX_RETRY_WAIT_MS) return undefined;
  const { error_status: status, retry_delay_ms: ms } = wait;
  const message = `Claude's request failed (${status ?? 'no answer'}), and is not to be repeated for ${Math.ceil(ms / 1000)} s.`;
  return withRetryAfter({ kind: status === 429 ? 'rate-limit' : 'outage', message }, ms);
}
