import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Header, Pax } from 'tar';
import type { PackageFile } from '../tree/measure.ts';
import { TOP } from './archive.ts';

const BLOCK = 512;
/** Some programs take a time of zero for a fault. */
const MTIME = new Date('2000-01-01T00:00:00Z');

/** Writes a new file, and gives its SHA-256. Only what the digest covers goes in: no times, owners or folders. */
export async function writeArchive(files: readonly PackageFile[], out: string): Promise<string> {
  const hash = createHash('sha256');
  const gzip = createGzip().on('data', (chunk: Buffer) => hash.update(chunk));
  await pipeline(blocksOf(files), gzip, createWriteStream(out, { flags: 'wx', flush: true }));
  return hash.digest('hex');
}

// Not tar's `create`, which records two names of one file as a link.
async function* blocksOf(files: readonly PackageFile[]): AsyncGenerator<Buffer> {
  const named = files.map((file) => ({ ...file, path: `${TOP}/${file.path.normalize('NFC')}` }));
  for (const { path, real, size, executable } of named.sort((a, b) => (a.path < b.path ? -1 : 1))) {
    const mode = executable ? 0o755 : 0o644;
    const block = Buffer.alloc(BLOCK);
    const needsPax = new Header({ type: 'File', path, size, mode, mtime: MTIME, uid: 0, gid: 0 }).encode(
      block,
    );
    if (needsPax) yield new Pax({ path }).encode();
    yield block;
    yield* createReadStream(real) as AsyncIterable<Buffer>;
    yield Buffer.alloc((BLOCK - (size % BLOCK)) % BLOCK);
  }
  yield Buffer.alloc(2 * BLOCK);
}
