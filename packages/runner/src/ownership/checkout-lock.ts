import { FareroError, isWithin } from '@farero/base';
import { repositoryOf } from '@farero/history';
import {
  hasOwner,
  lockCheckout,
  readPlan,
  readUnstoppedRuns,
  type Lock,
  type RunRow,
  type Store,
} from '@farero/store';
import { writesInCheckout, type Plan } from '@farero/workflows';

/** Writers of two runs would overwrite each other's edits, so only one run at a time may write in a checkout. */
export function claimCheckout(store: Store, plan: Plan, run?: string): Lock | undefined {
  return writesInCheckout(plan) ? lockCheckoutOf(store, plan.workspace.path, run) : undefined;
}

/**
 * Takes the right to write in the checkout that holds `folder`, or in a plain folder. Throws `checkout-busy`.
 * `asking` is the run that wants the lock, so that the error does not name that run as the holder.
 */
export function lockCheckoutOf(store: Store, folder: string, asking?: string): Lock {
  const checkout = repositoryOf(folder);
  const lock = lockCheckout(store.home, checkout);
  if (lock !== undefined) return lock;
  const writer = findWriter(store, checkout, asking);
  if (writer === undefined) {
    throw new FareroError('refused', 'checkout-busy', `Another command is writing in ${checkout}.`, {
      hint: 'Try again when it has ended. A new run can start now with --worktree.',
    });
  }
  const { id, repository } = writer;
  const overlap = repository === checkout ? '' : `, which overlaps ${checkout}`;
  throw new FareroError('refused', 'checkout-busy', `Run ${id} is writing in ${repository}${overlap}.`, {
    hint: `Wait for it: farero runs wait ${id}. Or pause it: farero runs pause ${id}. A new run can start now with --worktree.`,
  });
}

/** Undefined if the lock is held by a run that is not stored yet, or by `runs apply` or `runs undo`. */
function findWriter({ home, database }: Store, checkout: string, asking?: string): RunRow | undefined {
  return readUnstoppedRuns(database).find(
    (row) =>
      (isWithin(row.repository, checkout) || isWithin(checkout, row.repository)) &&
      row.id !== asking &&
      hasOwner(home, row.id) &&
      writesInCheckout(readPlan(database, row)),
  );
}
