import type { Engine } from '@farero/store';
import type { TemporalRuns } from '@farero/temporal';

/** The operation that a call of the API is part of. See `operations/begin.ts`. */
export interface OperationScope {
  /** The id reserved for the run that the operation creates. */
  newRun: string | undefined;
  /** Stores `value` under `name` on the first try, and gives the stored value on every try. */
  recordOnce<Value>(name: string, value: Value): Value;
}

/** What the methods of one `Farero` object share. */
export interface Context {
  engine: Engine;
  warn: (warning: string) => void;
  /** Gives the client of Temporal. Absent in the published library, which does not reach runs there. */
  temporal?: () => Promise<TemporalRuns>;
  operation?: OperationScope;
}
