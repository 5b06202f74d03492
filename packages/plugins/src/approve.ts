import { FareroError } from '@farero/base';
import { approvedRevisions } from '@farero/store';
import type { PluginContext } from './context.ts';
import type { Approval } from './install-options.ts';
import { findIntact } from './open-revision.ts';
import { reviewOf, type Review } from './review.ts';
import type { Snapshot } from './snapshot.ts';

/** The review, with what has changed since `current`, or else since the revision that was approved last. */
export async function reviewAgainst(
  context: PluginContext,
  snapshot: Snapshot,
  current: string | undefined,
): Promise<Review> {
  const { name, digest } = snapshot.staged;
  // Only an approved one will do: anything else could make widened access look familiar.
  const approved = approvedRevisions(context.database, name);
  const before = approved.find((other) => other === current) ?? approved[0];
  return reviewOf(
    snapshot,
    before === undefined || before === digest ? undefined : await findIntact(context, before),
  );
}

/** Stores the snapshot once it is approved. Nobody is asked if it is `current`, and was approved before. */
export async function keepApproved(
  context: PluginContext,
  snapshot: Snapshot,
  current: string | undefined,
  approve: Approval['approve'],
): Promise<Review> {
  const { name, digest } = snapshot.staged;
  const review = await reviewAgainst(context, snapshot, current);
  const isKnown = digest === current && approvedRevisions(context.database, name).includes(digest);
  if (!isKnown && !(await approve(review))) {
    throw new FareroError('refused', 'approval-needed', `${name} was not approved, so nothing has changed.`, {
      hint: 'Read the review, then run the command again with --yes.',
      details: { review },
    });
  }
  // Also when nothing is new: this is what repairs a damaged copy.
  await snapshot.keep();
  return review;
}

export function changedMeanwhile(name: string): FareroError {
  return new FareroError('refused', 'changed-meanwhile', `Another command changed ${name} during this one.`, {
    hint: 'See what is installed with farero plugins list, then try again.',
  });
}
