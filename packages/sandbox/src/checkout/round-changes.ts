import { combineChanges } from './change/combine.ts';
import type { Change } from './entries.ts';
import { readOpenRound } from './keep/rounds.ts';
import { toText } from '../raw-paths.ts';
import type { CheckoutRecord } from './record.ts';

export interface RoundChanges {
  changes: Change[];
  unkept: string[];
}

/** What the run's writers did in the checkout itself. Undefined if its state was never kept. */
export async function readRoundChanges(record: CheckoutRecord): Promise<RoundChanges | undefined> {
  const { rounds } = await record.readLedger();
  const edits = [
    ...rounds.map((round) => record.readEdit(round)),
    (await readOpenRound(record)) ?? [],
  ].flat();
  if (edits.length === 0) return undefined;
  const inOrder = edits.map(({ changes }) => changes);
  return {
    changes: await combineChanges(record, inOrder, 'later'),
    unkept: [...new Set(edits.flatMap(({ unkept = [] }) => unkept))].map(toText).sort(),
  };
}
