// Git's index has the stamp and the object of each tracked file, so a listing of it is most of the kept state.

import { readFileSync, type Stats } from 'node:fs';
import { runGit, type Git } from '../../git/git.ts';

/** Differs after any write, since a process cannot set the change time back. */
export interface Stamp {
  size: number;
  changedMs: number;
  inode: number;
}

const STAMP = /ctime: (\d+):(\d+)\n.*\n.*\tino: (\d+)\n/y;

/**
 * One entry of `ls-files --debug`: "TAG MODE ID STAGE", a tab, the path, a NUL, and lines such as "  size: 5". There
 * may be very many, so the id and the stamp are parsed on demand.
 */
export class IndexEntry {
  readonly path: string;
  readonly mode: number;
  readonly size: number;
  /** False if it has a conflict, or git was told not to look at the file. */
  readonly isWatched: boolean;
  /** Where the next one begins in the listing. */
  readonly end: number;
  readonly #listing: string;
  readonly #start: number;

  constructor(listing: string, start: number) {
    const tab = listing.indexOf('\t', start);
    const nul = listing.indexOf('\0', tab);
    const size = listing.indexOf('size: ', nul);
    this.end = listing.indexOf('\n', size) + 1;
    if (Math.min(tab, nul, size) < 0 || this.end === 0)
      throw new Error('Git lists its index in an unknown form.');
    this.path = listing.slice(tab + 1, nul);
    this.mode = parseInt(listing.slice(start + 'H '.length, start + 'H 100644'.length), 8);
    this.size = parseInt(listing.slice(size + 'size: '.length, this.end));
    this.isWatched = listing[start] === 'H';
    this.#listing = listing;
    this.#start = start;
  }

  get id(): string {
    const from = this.#start + 'H 100644 '.length;
    return this.#listing.slice(from, this.#listing.indexOf(' ', from));
  }

  /** A stamp that cannot be parsed matches no file, so the file's content is compared. */
  get stamp(): Stamp {
    STAMP.lastIndex = this.#listing.indexOf('\0', this.#start) + '\0  '.length;
    const [, seconds, nanoseconds, inode] = STAMP.exec(this.#listing) ?? [];
    return {
      size: this.size,
      changedMs: Number(seconds) * 1000 + Number(nanoseconds) / 1e6,
      inode: Number(inode),
    };
  }
}

export async function writeListing(git: Git, outputFile: string): Promise<void> {
  await runGit(git, ['ls-files', '-z', '-v', '--stage', '--debug'], { outputFile });
}

export function readListing(file: string): IndexEntry[] {
  const listing = readFileSync(file, 'latin1');
  const entries: IndexEntry[] = [];
  for (let at = 0; at < listing.length; at = entries.at(-1)?.end ?? 0)
    entries.push(new IndexEntry(listing, at));
  return entries;
}

export function stampOf({ size, ctimeMs, ino }: Stats): Stamp {
  // Git keeps 32 bits of an inode's number.
  return { size, changedMs: ctimeMs, inode: ino % 2 ** 32 };
}

export function isSameStamp(one: Stamp, other: Stamp): boolean {
  return one.size === other.size && one.changedMs === other.changedMs && one.inode === other.inode;
}
