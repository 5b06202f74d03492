import type { RequestError } from '@agentclientprotocol/sdk/unstable';
import type { FailureKind } from '@farero/workflows';
import { detailsOf, failureOfError } from '../../acp/failure-of-error.ts';
import type { DetailedFailure } from '../../agent-error.ts';

/** Gemini reports 500 when it has lost the HTTP status, so the error's text must tell the kind. */
const KINDS: [FailureKind, RegExp][] = [
  ['auth', /API key not valid|API key expired|API_KEY_INVALID|invalid_grant/],
  // Google's answers to a personal account, which it no longer serves.
  ['auth', /Code Assist for individuals|UNSUPPORTED_CLIENT|requires setting the GOOGLE_CLOUD_PROJECT/],
  [
    'unknown-model',
    /models\/\S+ is not found|Requested entity was not found|Publisher Model .{0,500} not found/,
  ],
  ['rate-limit', /RESOURCE_EXHAUSTED|exceeded your current quota|exhausted your|quota will reset/],
];

export function failureOf(error: RequestError): DetailedFailure {
  const failure = failureOfError(error);
  // Google's text for a spending cap also matches the rate-limit pattern.
  if (failure.kind === 'spend-limit') return failure;
  const named = KINDS.find(([, words]) => words.test(detailsOf(error)))?.[0];
  return { ...failure, kind: error.code === 404 ? 'unknown-model' : (named ?? failure.kind) };
}
