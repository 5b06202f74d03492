import { hash } from 'node:crypto';
import { FareroError } from '@farero/base';
import { showRun } from '@farero/history';
import {
  findPrunedRun,
  hasOwner,
  insertOperation,
  isOperationLocked,
  saveFactOnce,
  lockOperation,
  readOperation,
  readReceipt,
  readRun,
  saveReceipt,
  sweepOperationLocks,
  type Engine,
  type Lock,
  type OperationRow,
} from '@farero/store';
import type { EarlierOperation, FrontEnd, Operation, OperationRequest } from '../api/front-end.ts';
import type { OperationScope } from '../context.ts';
import { newRunId } from './ids.ts';
import { repeatable } from './repeatable.ts';

export function beginOperation(
  engine: Engine,
  request: OperationRequest,
  openApi: (operation: OperationScope) => FrontEnd,
): Operation | EarlierOperation {
  const { home, database } = engine;
  const claimed = database.write(() => claim(engine, request));
  if (claimed.state !== 'claimed') return withRun(engine, claimed);
  const { row, lock, again } = claimed;
  const operation: OperationScope = {
    newRun: row.newRun,
    recordOnce: (name, value) => saveFactOnce(database, row.id, name, value),
  };
  const finish: Operation['finish'] = (receipt, run) => {
    try {
      database.write(() => {
        saveReceipt(database, row.id, receipt, run);
        lock.release();
        sweepOperationLocks(home);
      });
    } finally {
      lock.release();
    }
  };
  return { state: 'begun', again, farero: repeatable({ engine, operation }, openApi(operation)), finish };
}

export function inspectOperation(engine: Engine, id: string): EarlierOperation {
  const earlier = engine.database.write(() => {
    const row = readOperation(engine.database, id);
    return row && stateOf(engine, row);
  });
  if (earlier !== undefined) return withRun(engine, earlier);
  throw new FareroError('usage', 'unknown-operation', `There is no operation ${id}.`, {
    hint: 'No command has begun with that ID in this home folder. Check the ID and FARERO_HOME.',
  });
}

function claim(
  engine: Engine,
  request: OperationRequest,
): { state: 'claimed'; row: OperationRow; lock: Lock; again: boolean } | EarlierOperation<string> {
  const { id, command, repeat } = request;
  const fingerprint = hash('sha256', JSON.stringify([id, command, request.arguments, engine.cwd]));

  const first = readOperation(engine.database, id);
  if (first !== undefined) {
    if (first.fingerprint !== fingerprint) throw conflict(first);
    const earlier = stateOf(engine, first);
    if (earlier.state !== 'died' || earlier.run !== undefined || repeat === 'never') return earlier;
  }

  const row = first ?? {
    id,
    command,
    fingerprint,
    newRun: repeat === 'start' ? newRunId() : undefined,
  };
  if (first === undefined) insertOperation(engine.database, row);
  const lock = lockOperation(engine.home, id);
  if (lock === undefined) return { state: 'running', command };
  return { state: 'claimed', row, lock, again: first !== undefined };
}

/** Call it inside `database.write`, so that the operation cannot finish between two of these reads. */
function stateOf({ home, database }: Engine, row: OperationRow): EarlierOperation<string> {
  const { id, command, newRun } = row;
  const pruned = findPrunedRun(database, id);
  if (pruned !== undefined) throw runPruned(id, pruned);
  const receipt = readReceipt(database, id, (run) => showRun({ home, database }, run).tasks);
  if (receipt !== undefined) return { state: 'finished', receipt };
  const run = newRun === undefined ? undefined : readRun(database, newRun)?.id;
  // A process that the operation started may outlive it, and be about to create the run.
  const isCreating = newRun !== undefined && run === undefined && hasOwner(home, newRun);
  return { state: isCreating || isOperationLocked(home, id) ? 'running' : 'died', command, run };
}

function withRun(engine: Engine, earlier: EarlierOperation<string>): EarlierOperation {
  if (earlier.state === 'finished') return earlier;
  const { run, ...rest } = earlier;
  if (run === undefined) return rest;
  return { ...rest, run: showRun(engine, run) };
}

function conflict({ id, command }: OperationRow): FareroError {
  const message = `Operation ${id} was first given to ${command}, with other arguments or in another folder.`;
  return new FareroError('refused', 'operation-conflict', message, {
    hint: `Use a new ID, or see the first receipt: farero plugins inspect --operation ${id}`,
  });
}

function runPruned(id: string, run: string): FareroError {
  const message = `Operation ${id} has been carried out. Its run ${run} has been pruned since, and its receipt with it.`;
  return new FareroError('refused', 'run-pruned', message, { hint: 'To do it again, use a new ID.' });
}
