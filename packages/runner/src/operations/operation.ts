import type { RunView } from '@farero/history';
import { keepFact, saveReceipt, sweepOperationLocks, type Lock, type OperationRow } from '@farero/store';
import type { Farero } from '../api/farero.ts';
import type { Engine } from '../engine.ts';
import { fareroOf } from '../open-farero.ts';
import { repeatable } from './repeatable.ts';

/** An operation whose lock this process holds. */
export class Operation {
  readonly id: string;
  /** The id of the run that it creates. */
  readonly newRun: string | undefined;
  /** What is done through this belongs to the operation. */
  readonly farero: Farero;
  readonly engine: Engine;
  readonly #lock: Lock;

  constructor(engine: Engine, { id, newRun }: OperationRow, lock: Lock) {
    this.id = id;
    this.newRun = newRun;
    this.farero = repeatable(engine, fareroOf(engine));
    this.engine = engine;
    this.#lock = lock;
    engine.operation = this;
  }

  /** What the first process to get this far found: `found`, unless the operation is being done again. */
  atFirst<Value>(name: string, found: Value): Value {
    return keepFact(this.engine.database, this.id, name, found);
  }

  /** Keeps the receipt for repeats, and lets go. `run` is the one that it quotes. */
  finish(receipt: object, run?: RunView): void {
    const { engine } = this;
    try {
      engine.database.write(() => {
        saveReceipt(engine.database, this.id, receipt, run);
        this.#lock.release();
        sweepOperationLocks(engine.home);
      });
    } finally {
      this.#lock.release();
      engine.close();
    }
  }
}
