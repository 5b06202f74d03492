import type { RunView } from '@farero/history';
import {
  keepFact,
  saveReceipt,
  sweepOperationLocks,
  type Engine,
  type Lock,
  type OperationRow,
} from '@farero/store';
import type { Farero } from '../api/farero.ts';
import { Context, type ContextOptions, type OperationScope } from '../context.ts';
import { fareroOf } from '../open-farero.ts';
import { repeatable } from './repeatable.ts';

/** An operation whose lock this process holds. */
export class Operation {
  readonly id: string;
  /** What is done through this belongs to the operation. */
  readonly farero: Farero;
  readonly context: Context;
  readonly #lock: Lock;

  constructor(options: ContextOptions, engine: Engine, { id, newRun }: OperationRow, lock: Lock) {
    const scope: OperationScope = {
      newRun,
      recordOnce: (name, value) => keepFact(engine.database, id, name, value),
    };
    this.id = id;
    this.context = new Context(options, engine, scope);
    this.farero = repeatable({ engine, operation: scope }, fareroOf(this.context));
    this.#lock = lock;
  }

  /** Keeps the receipt for repeats, and lets go. `run` is the one that it quotes. */
  finish(receipt: object, run?: RunView): void {
    const { engine } = this.context;
    try {
      engine.database.write(() => {
        saveReceipt(engine.database, this.id, receipt, run);
        this.#lock.release();
        sweepOperationLocks(engine.home);
      });
    } finally {
      this.#lock.release();
      this.context.close();
    }
  }
}
