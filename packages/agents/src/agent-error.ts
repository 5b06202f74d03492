import type { Failure } from '@farero/workflows';

/** A conversation failed in a way that the scheduler has a rule for. */
export class AgentError extends Error {
  override readonly name = 'AgentError';
  readonly failure: Failure;
  /** With `model-mismatch`, the model that the agent reported. */
  readonly confirmedModel: string | undefined;

  constructor(failure: Failure, confirmedModel?: string, options?: ErrorOptions) {
    super(failure.message, options);
    this.failure = failure;
    this.confirmedModel = confirmedModel;
  }
}
