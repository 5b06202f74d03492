import { constants } from 'node:fs';
import { SUBMODULE } from '../git/list-files.ts';

/** A file, link or folder at one moment. */
export interface Entry {
  /** Its kind and permissions, as `lstat` gives them. */
  mode: number;
  /** Names a file's content, or a link's target, in `Blobs`. */
  digest?: string;
}

/** A side is absent where there was nothing at the path. */
export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
  /** Git ignores it, so it may hold secrets. */
  ignored?: true;
  /** In a round's edit: git has `before` too, so the record's copy is not the only one. */
  inGit?: true;
}

export const PERMISSIONS = 0o7777;
export const SUBMODULE_MODE = Number.parseInt(SUBMODULE, 8);

export function kindOf(entry: Entry | undefined): 'file' | 'link' | 'folder' | 'other' | undefined {
  if (entry === undefined) return undefined;
  const kind = entry.mode & constants.S_IFMT;
  if (kind === constants.S_IFREG) return 'file';
  if (kind === constants.S_IFDIR) return 'folder';
  return kind === constants.S_IFLNK ? 'link' : 'other';
}

export function isSameEntry(one: Entry | undefined, other: Entry | undefined): boolean {
  return hasSameContent(one, other) && (kindOf(one) === 'link' || one?.mode === other?.mode);
}

export function hasSameContent(one: Entry | undefined, other: Entry | undefined): boolean {
  return kindOf(one) === kindOf(other) && one?.digest === other?.digest;
}

export function reversed({ before, after, ...rest }: Change): Change {
  return { ...rest, before: after, after: before };
}

/** False for a change to a folder alone, which is not shown to people. */
export function isFileChange({ before, after }: Change): boolean {
  return before?.digest !== undefined || after?.digest !== undefined;
}

/** Sorts changes so that a folder is emptied before it is removed, and made before it is filled. */
export function inWriteOrder(changes: Change[]): Change[] {
  const sorted = changes.toSorted(byPath);
  const clears = ({ before, after }: Change): boolean =>
    after === undefined || (kindOf(before) === 'folder' && kindOf(after) !== 'folder');
  return [...sorted.filter(clears).reverse(), ...sorted.filter((change) => !clears(change))];
}

export function byPath(one: { path: string }, other: { path: string }): number {
  return one.path < other.path ? -1 : 1;
}
