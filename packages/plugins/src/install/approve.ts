import { FareroError, type Diagnostic } from '@farero/base';
import { approvedRevisions, listNameClaims, type Engine } from '@farero/store';
import { approveFrom, findDataOwner, isUnapproved } from '../data/data-owner.ts';
import { listDataOwners } from '../data/package-data.ts';
import { findIntact } from '../revisions/open-revision.ts';
import type { Snapshot } from '../sources/snapshot.ts';
import type { Approval } from './install-options.ts';
import { buildReview, type Review } from './review.ts';

/** Builds the review, with the changes since `current`, or else since the last approved revision. */
export async function reviewAgainst(
  engine: Engine,
  snapshot: Snapshot,
  current: string | undefined,
  source = sourceOfPin(snapshot),
): Promise<Review> {
  const { name, digest } = snapshot.staged;
  // Comparing with an unapproved revision could hide widened access.
  const approved = approvedRevisions(engine.database, name);
  const before = approved.find((other) => other === current) ?? approved[0];
  return buildReview(
    { ...snapshot, diagnostics: [...snapshot.diagnostics, ...dataWarnings(engine, name, source)] },
    before === undefined || before === digest ? undefined : await findIntact(engine, before),
  );
}

/**
 * Asks the user to approve the snapshot as coming from `source`, then stores it. Skips the question if the snapshot is
 * `current`, was approved before, and keeps its keys and data.
 */
export async function approveAndStore(
  engine: Engine,
  snapshot: Snapshot,
  current: string | undefined,
  approve: Approval['approve'],
  source = sourceOfPin(snapshot),
): Promise<Review> {
  const { name, digest, owner, approvedSource } = snapshot.staged;
  const review = await reviewAgainst(engine, snapshot, current, source);
  const nextOwner = findDataOwner(engine.database, { name, source, approvedSource: source });
  const keepsData = nextOwner === owner || !listDataOwners(engine, name).includes(owner);
  const isKnown = digest === current && approvedSource !== undefined && keepsData;
  if (!isKnown && !(await approve(review))) {
    throw new FareroError('refused', 'approval-needed', `${name} was not approved, so nothing has changed.`, {
      hint: 'Read the review, then run the command again with --yes.',
      details: { review },
    });
  }
  // Stored even if nothing is new, which repairs a damaged copy.
  await snapshot.keep();
  return review;
}

/** False if the revision is no longer stored. */
export function approvePinned({ database }: Engine, snapshot: Snapshot): boolean {
  const source = sourceOfPin(snapshot);
  const pinnedSource = source === snapshot.staged.source ? snapshot.pinnedSource : source;
  return approveFrom(database, { ...snapshot.staged, source }, pinnedSource);
}

/**
 * Approved files keep their source when a project pins them. Otherwise a pin could cut them off from the user's keys.
 */
function sourceOfPin({ staged }: Snapshot): string {
  return staged.approvedSource ?? staged.source;
}

/** Warns if approving would leave this name's keys or data behind, or take over some from an unknown source. */
function dataWarnings(engine: Engine, name: string, source: string): Diagnostic[] {
  const owner = findDataOwner(engine.database, { name, source, approvedSource: source });
  const stored = listDataOwners(engine, name).filter((other) => !isUnapproved(other));
  const warning = { severity: 'warning', file: 'plugin.json' } as const;
  if (stored.includes(owner)) {
    if (listNameClaims(engine.database, name).length > 0) return [];
    const message = `Keys or data of an earlier ${name}, whose source is not on record, will go to this package.`;
    const fix = `To delete them first: farero plugins remove ${name}`;
    return [{ ...warning, code: 'inherits-data', message, fix }];
  }
  if (stored.length === 0) return [];
  const message = `The keys and data of ${name} belong to another source, so ${source} gets none of them.`;
  const fix = `If you trust this source with a key, set it again afterwards: farero plugins keys set ${name} KEY`;
  return [{ ...warning, code: 'other-source', message, fix }];
}

export function changedMeanwhile(name: string): FareroError {
  return new FareroError('refused', 'changed-meanwhile', `Another command changed ${name} during this one.`, {
    hint: 'See what is installed with farero plugins list, then try again.',
  });
}
