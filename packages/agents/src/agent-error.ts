import type { Failure } from '@farero/workflows';

/** `details` is the error as it came, with its codes and data. It goes to the log, and `message` to people. */
export type DetailedFailure = Failure & { details?: string };

/** A conversation failed in a way that the scheduler has a rule for. */
export class AgentError extends Error {
  override readonly name = 'AgentError';
  readonly failure: Failure;
  readonly details: string | undefined;
  /** With `model-mismatch`, the model that the agent reported. */
  readonly confirmedModel: string | undefined;

  constructor({ details, ...failure }: DetailedFailure, confirmedModel?: string, options?: ErrorOptions) {
    super(failure.message, options);
    this.failure = failure;
    this.details = details;
    this.confirmedModel = confirmedModel;
  }
}

/** The agent no longer has the session to resume, or cannot read it. */
export class SessionLost extends Error {}
