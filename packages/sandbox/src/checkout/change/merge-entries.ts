import { tryGit } from '../../git/git.ts';
import { statsOf } from '../../paths.ts';
import type { CheckoutStore } from '../blobs.ts';
import { hasSameContent, isSameEntry, kindOf, type Change, type Entry } from '../entries.ts';

/** A larger file is not merged by lines, since the result is held in memory. */
const MAX_TEXT_BYTES = 64 * 1024 * 1024;
/** `git merge-file` exits with the number of conflicts, up to this. */
const MAX_CONFLICTS = 127;

export interface Merged {
  /** After a conflict in text, it has the markers. After any other conflict, it is unchanged. */
  entry: Entry | undefined;
  conflict: boolean;
}

/** Merges a change into `now`, the present entry at its path. `label` names the change in conflict markers. */
export async function mergeEntry(
  store: CheckoutStore,
  now: Entry | undefined,
  { before, after }: Change,
  label = 'theirs',
): Promise<Merged> {
  const [was, is, wanted] = [before, now, after].map(kindOf);
  // A submodule's commit, which only git can change.
  if (was === 'other' || wanted === 'other') return { entry: now, conflict: true };
  if (isSameEntry(now, before)) return { entry: after, conflict: false };
  // A crash while a file was replacing a folder, or the reverse, leaves nothing at the path.
  const isBetween = is === undefined && was !== wanted && [was, wanted].includes('folder');
  const isUnedited = hasSameContent(now, before) || isBetween;
  if (now === undefined || after === undefined || is !== wanted) {
    return isUnedited || is === wanted ? { entry: after, conflict: false } : { entry: now, conflict: true };
  }

  // Flip each permission bit that the change flipped, unless it is flipped already.
  const flipped = before && was === is ? (before.mode ^ after.mode) & (now.mode ^ after.mode) : 0;
  const mode = now.mode ^ flipped;
  if (isUnedited || hasSameContent(now, after)) return { entry: { ...after, mode }, conflict: false };
  if (hasSameContent(before, after)) return { entry: { ...now, mode }, conflict: false };
  const isText = is === 'file' && (was === 'file' || was === undefined);
  const text = isText ? await mergeText(store, [now, before, after], label) : undefined;
  return text
    ? { entry: { mode, digest: text.digest }, conflict: text.conflict }
    : { entry: now, conflict: true };
}

/** Undefined for files that are not text. */
async function mergeText(
  { git, blobs }: CheckoutStore,
  sides: (Entry | undefined)[],
  label: string,
): Promise<{ digest: string; conflict: boolean } | undefined> {
  const files: string[] = [];
  for (const side of sides) files.push(blobs.fileOf(side?.digest ?? (await blobs.add(''))));
  if (files.some((file) => (statsOf(file)?.size ?? 0) > MAX_TEXT_BYTES)) return undefined;
  const labels = ['yours', 'before', label].flatMap((name) => ['-L', name]);
  const { code, stdout } = await tryGit(git, ['merge-file', '--stdout', ...labels, ...files], {
    encoding: 'latin1',
  });
  if (code === null || code > MAX_CONFLICTS) return undefined;
  return { digest: await blobs.add(Buffer.from(stdout, 'latin1')), conflict: code > 0 };
}
