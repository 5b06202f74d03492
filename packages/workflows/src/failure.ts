/** Why an attempt failed. The kind, never the message, decides what happens next. */
export type FailureKind =
  /** The provider refused the login or key. */
  | 'auth'
  /** Too many requests, or a subscription's allowance is used up. It passes with time. */
  | 'rate-limit'
  /** The account's credit or spending limit is used up, which only a person can change. */
  | 'spend-limit'
  /** The provider is down or overloaded. */
  | 'outage'
  /** The provider does not offer the model, or not with this effort or fast. */
  | 'unknown-model'
  /** The agent confirmed another model than the one asked for. */
  | 'model-mismatch'
  /** The model declined the task. */
  | 'refusal'
  /** The conversation no longer fits in the model's context. */
  | 'context-full'
  /** The model's reply was cut at its limit on output. */
  | 'cut-off'
  /** The agent answered with any other error. */
  | 'rejected'
  /** The process did not start, exited early or broke the protocol. */
  | 'crashed'
  /** The agent was silent for longer than the idle limit. */
  | 'idle'
  /** The agent sent more than the engine accepts. */
  | 'flooded'
  /** The task's private clone could not be made or set up. */
  | 'setup-failed'
  /** The last turn ended with no message. */
  | 'empty-report';

export interface Failure {
  kind: FailureKind;
  message: string;
  /** How long the provider asked to wait before the next request. */
  retryAfterMs?: number;
}

/** A strike is a failure that passes with time. After this many in a row, only a resume retries that model. */
export const MAX_STRIKES = 3;

/** After this many failed attempts at one turn, tool calls no longer count as progress: each attempt may repeat them. */
export const MAX_SETBACKS = 30;

/** A run waits up to this long for a model even past its `maxWaitMs`, since a pause needs a person to end it. */
export const LONG_WAIT_MS = 120_000;

/** Caps the wait that an agent reports, which could otherwise overflow a date. */
export const MAX_RETRY_AFTER_MS = 366 * 24 * 3_600_000;

/** Whether the failure may pass with time. */
export function isPassing({ kind }: Failure): boolean {
  return kind === 'rate-limit' || kind === 'outage';
}

/** Whether the model works again once a person has logged in or paid. */
export function needsAccount({ kind }: Failure): boolean {
  return kind === 'auth' || kind === 'spend-limit';
}
