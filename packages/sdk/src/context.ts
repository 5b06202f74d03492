import { Engine } from '@farero/store';
import { TemporalRuns } from '@farero/temporal';

export interface FareroOptions {
  /** By default `FARERO_HOME`, else the platform's data folder. */
  home?: string;
  /** The working folder. Relative paths start there. */
  cwd?: string;
  /** Told when a method that names a run reaches one of another folder. */
  onWarning?: (warning: string) => void;
}

export interface ContextOptions extends FareroOptions {
  /** Lets the API reach runs on Temporal. The published library does not. */
  withTemporal?: boolean;
}

/** The operation that a call of the API is part of. See `operations/begin.ts`. */
export interface OperationScope {
  /** The id reserved for the run that the operation creates. */
  newRun: string | undefined;
  /** Stores `value` under `name` on the first try, and gives the stored value on every try. */
  recordOnce<Value>(name: string, value: Value): Value;
}

/** What the methods of one `Farero` object share. */
export class Context {
  readonly engine: Engine;
  readonly warn: (warning: string) => void;
  readonly operation: OperationScope | undefined;
  readonly #withTemporal: boolean;
  #temporal: Promise<TemporalRuns> | undefined;

  constructor(options: ContextOptions, engine = new Engine(options), operation?: OperationScope) {
    this.engine = engine;
    this.warn = options.onWarning ?? (() => undefined);
    this.operation = operation;
    this.#withTemporal = options.withTemporal ?? false;
  }

  /** The client of Temporal, loaded on first use. Undefined in the library. */
  get temporal(): Promise<TemporalRuns> | undefined {
    if (!this.#withTemporal) return undefined;
    return (this.#temporal ??= import('@farero/temporal').then(
      ({ TemporalRuns }) => new TemporalRuns(this.engine),
    ));
  }

  close(): void {
    this.#temporal?.then((runs) => runs.close()).catch(() => undefined);
    this.engine.close();
  }
}
