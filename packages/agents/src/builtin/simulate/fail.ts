import { RequestError } from '@agentclientprotocol/sdk/unstable';
import { AUTH_REQUIRED, KINDS_BY_NAME } from '../../acp/failure-of-error.ts';
import type { FailStep } from './script.schema.ts';

const INTERNAL_ERROR = -32603;

/** Fails as a real agent would, so that the engine classifies the failure in the same way. */
export function fail({ fail: kind, message = `Simulated failure: ${kind}.`, retryAfterMs }: FailStep): never {
  if (kind === 'crashed') {
    console.error(message);
    process.exit(1);
  }
  const code = kind === 'auth' ? AUTH_REQUIRED : INTERNAL_ERROR;
  const [errorKind = 'invalid_request'] = [...KINDS_BY_NAME].find(([, other]) => other === kind) ?? [];
  throw new RequestError(code, message, { errorKind, retryAfterMs });
}
