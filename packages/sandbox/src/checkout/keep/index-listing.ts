// Git's index has a stamp of each tracked file. Taking those spares a look at every file.

/** Differs after any write, since a process cannot set the change time back. */
export interface Stamp {
  size: number;
  changedMs: number;
  inode: number;
}

export interface IndexEntry extends Stamp {
  path: string;
  id: string;
  /** One of git's few modes. */
  mode: number;
  /** False if it has a conflict, or git was told not to look at the file. */
  isWatched: boolean;
}

/** Lists the index, and the outermost paths that it lacks. Ignored ones and empty folders are among them. */
export const LIST_INDEX = ['ls-files', '-z', '-v', '--stage', '--debug', '--others', '--directory'];

const OTHER = /\? ([^\0]*?)\/?\0/;
const ENTRY = /(.) (\d+) (\w+) \d\t([^\0]*)\0 +ctime: (\d+):(\d+)\n.*\n.*\tino: (\d+)\n.*\n +size: (\d+).*\n/;

export function parseListing(listing: string): { entries: IndexEntry[]; others: string[] } {
  const [entries, others]: [IndexEntry[], string[]] = [[], []];
  const pattern = new RegExp(`${OTHER.source}|${ENTRY.source}`, 'y');
  while (pattern.lastIndex < listing.length) {
    const match = pattern.exec(listing);
    if (match === null) throw new Error('This version of git lists its index in an unknown form.');
    const [, other, tag, mode = '', id = '', path = '', seconds, nanoseconds, inode, size] = match;
    if (other !== undefined) others.push(other);
    else {
      const changedMs = Number(seconds) * 1000 + Number(nanoseconds) / 1e6;
      const isWatched = tag === 'H';
      entries.push({
        path,
        id,
        mode: parseInt(mode, 8),
        isWatched,
        size: Number(size),
        changedMs,
        inode: Number(inode),
      });
    }
  }
  return { entries, others };
}

export function stampOf({ size, ctimeMs, ino }: { size: number; ctimeMs: number; ino: number }): Stamp {
  // Git keeps 32 bits of an inode's number.
  return { size, changedMs: ctimeMs, inode: ino % 2 ** 32 };
}

export function isSameStamp(one: Stamp, other: Stamp): boolean {
  return one.size === other.size && one.changedMs === other.changedMs && one.inode === other.inode;
}
