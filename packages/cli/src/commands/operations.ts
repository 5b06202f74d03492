import { messageOf } from '@farero/base';
import {
  beginOperation,
  checkOperationId,
  inspectOperation,
  newOperationId,
  type EarlierOperation,
  type Operation,
  type RunView,
} from '@farero/sdk';
import type { AskedOperation } from '../arguments/operations.ts';
import { nameOperation } from '../conclude.ts';
import { failure, type Outcome } from '../outcome.ts';
import { dim, line } from '../output/blocks.ts';
import { stderr } from '../output/channel.ts';
import { warning } from '../views/diagnostics.ts';
import { unfinishedProblem } from '../views/operations.ts';
import { engineOptions, workThrough } from './with-farero.ts';

/** Does `work` and keeps its outcome, unless the ID has been used before. */
export async function operate(asked: AskedOperation, work: () => Promise<Outcome>): Promise<Outcome> {
  const id = checkOperationId(asked.id ?? newOperationId());
  nameOperation(id);
  const begun = beginOperation({ ...asked, id }, engineOptions());
  if (begun.state !== 'begun') return repeated(id, begun);

  if (asked.id === undefined) await note(`Operation ${id}`);
  if (begun.again) await note(`Operation ${id} died with no receipt, and is done again.`);
  workThrough(begun.operation);
  const outcome = await work().catch(failure);
  await keep(begun.operation, outcome);
  return outcome;
}

export function inspect(id: string): Outcome {
  const earlier = inspectOperation(checkOperationId(id), { cwd: process.cwd() });
  nameOperation(id);
  return earlierOutcome(id, earlier);
}

async function repeated(id: string, earlier: EarlierOperation): Promise<Outcome> {
  await note(`This is a repeat of operation ${id}, so nothing is done.`);
  if (earlier.state !== 'died' || earlier.run === undefined) return earlierOutcome(id, earlier);
  return (await import('../driving/run-outcome.ts')).outcomeOf({ run: earlier.run });
}

function earlierOutcome(id: string, earlier: EarlierOperation): Outcome {
  if (earlier.state === 'finished') return earlier.receipt;
  return { fields: { run: earlier.run }, problem: unfinishedProblem(id, earlier) };
}

/** The work is done by now, so a store that fails must not hide how it went. */
async function keep(operation: Operation, outcome: Outcome): Promise<void> {
  const { run } = (outcome.fields ?? {}) as { run?: RunView };
  try {
    operation.finish({ ...outcome, trace: undefined }, run);
  } catch (error) {
    await stderr.print([
      warning(`The receipt of operation ${operation.id} was not kept. ${messageOf(error)}`),
    ]);
  }
}

function note(text: string): Promise<void> {
  return stderr.print([line(dim(text))]);
}
