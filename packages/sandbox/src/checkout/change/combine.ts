import { byPath, isSameEntry, type Change } from '../entries.ts';
import { mergeEntry, type Merger } from './merge-entries.ts';

/** Changes that were made one after another, as one. What someone else did in between is left out, where it can be. */
export async function combineChanges(merger: Merger, rounds: Change[][]): Promise<Change[]> {
  const all = new Map<string, Change>();
  for (const change of rounds.flat()) {
    const first = all.get(change.path);
    const merged = first && (await mergeEntry(merger, first.after, change));
    all.set(change.path, {
      ...change,
      ...(first && { before: first.before }),
      ...(merged?.conflict === false && { after: merged.entry }),
    });
  }
  return withoutIdle(all);
}

/** What `changes` add to `earlier`, where both began from the same files. */
export function changesSince(earlier: Change[], changes: Change[]): Change[] {
  const all = new Map(changes.map((change) => [change.path, change]));
  for (const { path, before, after } of earlier)
    all.set(path, { path, before: after, after: all.has(path) ? all.get(path)?.after : before });
  return withoutIdle(all);
}

function withoutIdle(changes: Map<string, Change>): Change[] {
  return [...changes.values()].filter(({ before, after }) => !isSameEntry(before, after)).sort(byPath);
}
