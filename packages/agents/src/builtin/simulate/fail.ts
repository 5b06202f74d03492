import { RequestError } from '@agentclientprotocol/sdk/unstable';
import type { FailStep } from './script.schema.ts';

const AUTH_REQUIRED = -32000;
const INTERNAL_ERROR = -32603;

/** As an agent words them, so that the engine sorts a simulated failure as it does a real one. */
const ERROR_KINDS = {
  auth: 'authentication_failed',
  'rate-limit': 'rate_limit',
  'spend-limit': 'billing_error',
  outage: 'overloaded',
  'unknown-model': 'model_not_found',
  refusal: 'refusal',
  'context-full': 'context_length_exceeded',
  'cut-off': 'max_output_tokens',
  rejected: 'invalid_request',
};

export function fail({ fail: kind, message = `Simulated failure: ${kind}.`, retryAfterMs }: FailStep): never {
  if (kind === 'crashed') {
    console.error(message);
    process.exit(1);
  }
  const code = kind === 'auth' ? AUTH_REQUIRED : INTERNAL_ERROR;
  throw new RequestError(code, message, { errorKind: ERROR_KINDS[kind], retryAfterMs });
}
