import { createHash } from 'node:crypto';
import { FareroError } from '@farero/base';
import { showRun, type RunView } from '@farero/history';
import {
  Engine,
  findPrunedRun,
  hasOwner,
  insertOperation,
  isOperationLocked,
  lockOperation,
  readOperation,
  readReceipt,
  readRun,
  type Lock,
  type OperationRow,
} from '@farero/store';
import type { ContextOptions } from '../context.ts';
import { newRunId } from './ids.ts';
import { Operation } from './operation.ts';

/**
 * What a repeat does if the first process died with no receipt.
 * `again`: the command is done again. `start`: the same, unless it had created its run. `never`: nothing.
 */
export type RepeatRule = 'again' | 'start' | 'never';

export interface OperationRequest {
  id: string;
  command: string;
  /** JSON that is the same for every repeat. Only a hash of it is kept. */
  arguments: unknown;
  repeat: RepeatRule;
}

/** Where an operation of another process stands. `run` is the one that it created, as it is now. */
export type EarlierOperation<Run = RunView> =
  { state: 'finished'; receipt: object } | { state: 'running' | 'died'; command: string; run?: Run };

/** Makes this process the one that carries the operation out, unless it is not to be carried out (again). */
export function beginOperation(
  request: OperationRequest,
  options: ContextOptions,
): { state: 'begun'; operation: Operation; again: boolean } | EarlierOperation {
  const engine = new Engine(options);
  let operation: Operation | undefined;
  try {
    const claimed = engine.database.write(() => claim(engine, request));
    if (claimed.state !== 'claimed') return withRun(engine, claimed);
    operation = new Operation(options, engine, claimed.row, claimed.lock);
    return { state: 'begun', operation, again: claimed.again };
  } finally {
    if (operation === undefined) engine.close();
  }
}

export function inspectOperation(id: string, options: ContextOptions): EarlierOperation {
  const engine = new Engine(options);
  try {
    const earlier = engine.database.write(() => {
      const row = readOperation(engine.database, id);
      return row && standingOf(engine, row);
    });
    if (earlier !== undefined) return withRun(engine, earlier);
    throw new FareroError('usage', 'unknown-operation', `There is no operation ${id}.`, {
      hint: 'No command has begun with that ID in this home folder. Check the ID and FARERO_HOME.',
    });
  } finally {
    engine.close();
  }
}

function claim(
  engine: Engine,
  request: OperationRequest,
): { state: 'claimed'; row: OperationRow; lock: Lock; again: boolean } | EarlierOperation<string> {
  const { id, command, repeat } = request;
  const fingerprint = createHash('sha256')
    .update(JSON.stringify([id, command, request.arguments, engine.cwd]))
    .digest('hex');

  const first = readOperation(engine.database, id);
  if (first !== undefined) {
    if (first.fingerprint !== fingerprint) throw conflict(first);
    const earlier = standingOf(engine, first);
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

/** Call it as the only writer, so that the operation cannot finish between one look and the next. */
function standingOf({ home, database }: Engine, row: OperationRow): EarlierOperation<string> {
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
