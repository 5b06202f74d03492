// Codex tells ACP only the size of each request. Its own records of a session have the tokens by kind.
// The agent can write there, and the engine reads from outside the sandbox, so no link is followed and all is bounded.
import { closeSync, constants, lstatSync, opendirSync, openSync, readSync, type Dirent } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import type { Metering, ModelRequest } from '../../session/metering.ts';

/** For one look at the records. If more than this is new, the older part is passed over. */
const MAX_READ_BYTES = 16 * 1024 * 1024;
const MAX_PARSED_BYTES = 2 * 1024 * 1024;
/** A shorter line counts as this long, which bounds the number of lines that are parsed. */
const MIN_LINE_BYTES = 1024;
const MAX_ENTRIES = 2000;
const NEWLINE = 0x0a;

/** The updates that follow the end of a request. Which of them comes after its record differs from case to case. */
const afterRequest = z.object({
  update: z.union([
    z.object({ sessionUpdate: z.literal(['usage_update', 'tool_call']) }),
    z.object({ sessionUpdate: z.literal('tool_call_update'), status: z.string() }),
  ]),
});

export interface SessionRecords {
  /** A pattern for each step of the path from the state folder to a file of JSON lines. */
  steps: RegExp[];
  /** Only a line with this text is parsed. */
  marker: string;
  requestOf(record: unknown): ModelRequest | undefined;
}

/** The bytes of a file that no look has dealt with. */
interface Unread {
  file: string;
  start: number;
  end: number;
}

/** Counts requests from the lines that an agent adds to its records. */
export function meterFromRecords(stateDir: string, records: SessionRecords): Metering {
  const offsets = new Map<string, number>();
  const drain = (): ModelRequest[] => {
    const unread = findFiles(stateDir, records.steps, { entries: MAX_ENTRIES }).flatMap(
      (file) => findUnread(file, offsets) ?? [],
    );
    // Each file has an equal share of the look, so that none can crowd out another.
    const share = (bytes: number): number => Math.floor(bytes / unread.length);
    return unread
      .flatMap((part) => {
        const lines = readLines(part, share(MAX_READ_BYTES), offsets);
        return lastLinesWith(records.marker, lines, share(MAX_PARSED_BYTES));
      })
      .flatMap((line) => records.requestOf(parseLine(line)) ?? []);
  };
  return {
    drain,
    onNotification: (_method, params) => (afterRequest.safeParse(params).success ? drain() : []),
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
    // Records that cannot be read cost only promptness: the answer to the prompt has the turn's tokens.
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

/** Gives whole lines. One that is still being written is left for the next look, unless it is too long to parse. */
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

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
