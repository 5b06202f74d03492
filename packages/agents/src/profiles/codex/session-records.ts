// The agent can write its session records, and the engine reads them from outside the sandbox. So no link is followed,
// and every read is bounded.
import { closeSync, constants, lstatSync, opendirSync, openSync, readSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { tryParseJson } from '../../try-parse-json.ts';

/** Limits for one read. If more than this is new, the older part is skipped. */
const MAX_READ_BYTES = 16 * 1024 * 1024;
const MAX_PARSED_BYTES = 2 * 1024 * 1024;
/** A shorter line counts as this long, which bounds the number of lines that are parsed. */
const MIN_LINE_BYTES = 1024;
const MAX_ENTRIES = 2000;
const NEWLINE = 0x0a;

interface Unread {
  file: string;
  start: number;
  end: number;
}

/**
 * Returns a function that reads the JSON lines with `marker` in them that were added since its last call.
 * `steps` has a pattern for each part of the path from `stateDir` to the files.
 */
export function createRecordReader(stateDir: string, steps: RegExp[], marker: string): () => unknown[] {
  const offsets = new Map<string, number>();
  return () => {
    const files = findFiles(stateDir, steps, { entries: MAX_ENTRIES });
    const unread = files.flatMap((file) => findUnread(file, offsets) ?? []);
    // Each file gets an equal share of the limits, so that none can crowd out another.
    const share = (bytes: number): number => Math.floor(bytes / unread.length);
    return unread.flatMap((part) => {
      const lines = readLines(part, share(MAX_READ_BYTES), offsets);
      return lastLinesWith(marker, lines, share(MAX_PARSED_BYTES)).map(tryParseJson);
    });
  };
}

function findFiles(folder: string, [step, ...rest]: RegExp[], left: { entries: number }): string[] {
  return listFolder(folder, left)
    .filter((entry) => step?.test(entry.name) && (rest.length > 0 ? entry.isDirectory() : entry.isFile()))
    .map((entry) => path.join(folder, entry.name))
    .sort()
    .flatMap((found) => (rest.length > 0 ? findFiles(found, rest, left) : found));
}

function listFolder(folder: string, left: { entries: number }): Dirent[] {
  const entries: Dirent[] = [];
  try {
    const listing = opendirSync(folder);
    try {
      for (let entry; left.entries-- > 0 && (entry = listing.readSync());) entries.push(entry);
    } finally {
      listing.closeSync();
    }
  } catch {
    // Unreadable records only delay the count: the prompt's response has the turn's tokens too.
  }
  return entries;
}

function findUnread(file: string, offsets: Map<string, number>): Unread | undefined {
  try {
    const { size } = lstatSync(file);
    // A file that has shrunk was written anew.
    if (size < (offsets.get(file) ?? 0)) offsets.delete(file);
    const start = offsets.get(file) ?? 0;
    return start < size ? { file, start, end: size } : undefined;
  } catch {
    return undefined;
  }
}

/** Returns whole lines. A partial last line is left for the next read, unless it is too long to parse. */
function readLines({ file, start, end }: Unread, maxBytes: number, offsets: Map<string, number>): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const from = Math.max(start, end - maxBytes);
    const buffer = Buffer.alloc(end - from);
    readSync(descriptor, buffer, 0, buffer.length, from);
    const whole = buffer.lastIndexOf(NEWLINE) + 1;
    offsets.set(file, buffer.length - whole > MAX_PARSED_BYTES ? end : from + whole);
    return buffer.subarray(0, whole);
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** As many of the newest lines that hold `marker` as fit in `maxBytes` bytes, oldest first. No other line is decoded. */
function lastLinesWith(marker: string, lines: Buffer, maxBytes: number): string[] {
  const found: string[] = [];
  for (let rest = lines, left = maxBytes; left >= MIN_LINE_BYTES;) {
    const at = rest.lastIndexOf(marker);
    if (at < 0) break;
    const [start, end] = [rest.lastIndexOf(NEWLINE, at) + 1, rest.indexOf(NEWLINE, at)];
    if (end - start <= left) {
      found.push(rest.toString('utf8', start, end));
      left -= Math.max(end - start, MIN_LINE_BYTES);
    }
    rest = rest.subarray(0, start);
  }
  return found.reverse();
}
