import type { CheckoutStore } from '../blobs.ts';
import { byPath, isSameEntry, reversed, type Change } from '../entries.ts';
import { mergeEntry } from './merge-entries.ts';

/**
 * Combines successive changes into one, without what someone else did between them. Where those edits overlap, `winner`
 * says whether the earlier change or the later one gives the result.
 */
export async function combineChanges(
  store: CheckoutStore,
  rounds: Change[][],
  winner: 'earlier' | 'later',
): Promise<Change[]> {
  const all = new Map<string, Change>();
  for (const change of rounds.flat()) {
    const first = all.get(change.path);
    if (first === undefined) all.set(change.path, change);
    else {
      const { entry, conflict } = await mergeEntry(store, first.after, change);
      const after = conflict ? (winner === 'earlier' ? first : change).after : entry;
      all.set(change.path, { ...first, after, ignored: first.ignored ?? change.ignored });
    }
  }
  return withoutNoOps(all);
}

/**
 * The one change that takes back `edits`, which are oldest first. Where the person rewrote an edit's change before the
 * next, their version is the one to go back to.
 */
export function combineReversals(store: CheckoutStore, edits: { changes: Change[] }[]): Promise<Change[]> {
  const reversals = edits.map(({ changes }) => changes.map(reversed));
  return combineChanges(store, reversals.reverse(), 'earlier');
}

/** What `changes` add to `earlier`, where both began from the same files. */
export function changesSince(earlier: Change[], changes: Change[]): Change[] {
  const all = new Map(changes.map((change) => [change.path, change]));
  for (const { path, before, after } of earlier)
    all.set(path, { path, before: after, after: all.has(path) ? all.get(path)?.after : before });
  return withoutNoOps(all);
}

function withoutNoOps(changes: Map<string, Change>): Change[] {
  return [...changes.values()].filter(({ before, after }) => !isSameEntry(before, after)).sort(byPath);
}
