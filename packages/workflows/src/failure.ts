/** Why an attempt failed. The kind, never the message, decides what happens next. */
export type FailureKind =
  /** The provider refused the login or key. */
  | 'auth'
  | 'rate-limit'
  /** The provider is down or overloaded. */
  | 'outage'
  /** The provider does not offer the model, or not with this effort or fast. */
  | 'unknown-model'
  /** The agent confirmed another model than the one asked for. */
  | 'model-mismatch'
  /** The agent answered with any other error, or refused the task. */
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
  /** How long the provider asked to be left alone. */
  retryAfterMs?: number;
}
