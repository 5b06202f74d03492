import { closeSync, createReadStream, fchmodSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, messageOf } from '@farero/base';
import type { ReadEntry } from 'tar';
import { MAX_FILES } from '../limits.ts';
import { EntryChecker, refuse, refuseSize } from '../tree/entry-checker.ts';
import { isAppleDouble, readMagic, MAX_ARCHIVE_BYTES, withTemporaryFolder } from './archive.ts';
import { checkEntry, REPACK_FIX } from './entry-path.ts';

const GZIP = '1f8b';
const ZIP = '504b';
/** Counts skipped entries too, since they also take time. */
const MAX_ENTRIES = 4 * MAX_FILES;

export function withUnpacked<T>(archive: string, work: (folder: string) => Promise<T>): Promise<T> {
  return withTemporaryFolder(async (folder) => {
    await unpackArchive(archive, folder);
    return work(folder);
  });
}

/** Writes the package in an archive to `dest`, which is empty or absent. If it throws, discard `dest`. */
export async function unpackArchive(archive: string, dest: string): Promise<void> {
  await requireGzip(archive);
  await mkdir(dest, { recursive: true });
  const checker = new EntryChecker();
  const written: string[] = [];
  const open = new Set<number>();
  try {
    // Writes are synchronous, so the parser never holds more than the chunk that it was given.
    await readEntries(archive, (entry) => {
      const file = checkEntry(entry, checker);
      if (file === undefined) {
        entry.resume();
        return;
      }
      const descriptor = create(dest, file);
      open.add(descriptor);
      written.push(path.join(dest, file));
      fchmodSync(descriptor, (entry.mode ?? 0) & 0o100 ? 0o755 : 0o644);
      entry.on('end', () => {
        if (open.delete(descriptor)) closeSync(descriptor);
      });
      entry.on('data', (chunk) => writeFileSync(descriptor, chunk));
    });
  } finally {
    for (const descriptor of open) closeSync(descriptor);
  }
  for (const file of written) if (await isAppleDouble(file)) await rm(file);
}

async function requireGzip(archive: string): Promise<void> {
  const magic = await readMagic(archive).catch((error: unknown) => {
    const message = `The archive cannot be read (${String(codeOf(error))}).`;
    refuse('.', { code: 'unreadable', message, fix: 'Check its permissions.' });
  });
  if (magic.startsWith(ZIP)) refuseArchive('it is a zip file');
  if (!magic.startsWith(GZIP)) refuseArchive('it is not compressed with gzip');
}

async function readEntries(archive: string, onEntry: (entry: ReadEntry) => void): Promise<void> {
  const { Parser } = await import('tar');
  const seen = { bytes: 0, entries: 0, end: false };
  const parser = new Parser({ zstd: false, onwarn: (_code, message) => refuseArchive(messageOf(message)) });
  parser.on('eof', () => (seen.end = true));
  parser.on('ignoredEntry', ({ type }: ReadEntry) => refuseArchive(`it has an entry of type ${type}`));
  const count = (): void => {
    if (++seen.entries <= MAX_ENTRIES) return;
    const message = `The archive is over the limit of ${MAX_ENTRIES} entries.`;
    refuse('.', { code: 'too-many-files', message, fix: REPACK_FIX });
  };
  parser.on('meta', count).on('entry', count).on('entry', onEntry);

  try {
    // The callback can ignore errors, because the loop below throws them.
    const chunks: AsyncIterable<Buffer> = pipeline(
      createReadStream(archive),
      createGunzip(),
      () => undefined,
    );
    for await (const chunk of chunks) {
      // The parser would inflate a second layer itself, and all at once.
      if (seen.bytes === 0 && chunk.toString('hex', 0, 2) === GZIP) refuseArchive('it is compressed twice');
      seen.bytes += chunk.length;
      if (seen.bytes > MAX_ARCHIVE_BYTES) refuseSize();
      // What follows the last entry is read only for gzip's checksum.
      if (!seen.end) parser.write(chunk);
    }
  } catch (error) {
    if (codeOf(error)?.startsWith('Z_')) refuseArchive(`it is damaged or cut short: ${messageOf(error)}`);
    throw error;
  }
  if (!seen.end) refuseArchive('what it holds is not a whole tar file');
}

function create(dest: string, file: string): number {
  try {
    mkdirSync(path.dirname(path.join(dest, file)), { recursive: true });
    return openSync(path.join(dest, file), 'wx');
  } catch (error) {
    if (codeOf(error) !== 'ENAMETOOLONG') throw error;
    const message = 'The path is too long for this system.';
    refuse(file, { code: 'nonportable-name', message, fix: 'Shorten it.' });
  }
}

function refuseArchive(cause: string): never {
  const message = `The file cannot be read as a gzip tar archive (${cause}).`;
  const fix = 'Download it again, or make it with farero plugins pack.';
  refuse('.', { code: 'invalid-archive', message, fix });
}
