import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { replaceFile, unwritable } from '@farero/base';
import { Header, Pax } from 'tar';
import type { PackageFile } from '../tree/measure.ts';
import { TOP_FOLDER } from './archive.ts';

const BLOCK = 512;
/** Not zero, which some programs treat as an error. */
const MTIME = new Date('2000-01-01T00:00:00Z');

/** Replaces `out`, and gives its SHA-256. Only what the digest covers goes in: no times, owners or folders. */
export async function writeArchive(files: readonly PackageFile[], out: string): Promise<string> {
  const hash = createHash('sha256');
  async function* hashed(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  }
  try {
    await mkdir(dirname(out), { recursive: true });
    await pipeline(blocksOf(files), createGzip(), hashed, (chunks) => replaceFile(out, chunks, 0o666));
  } catch (cause) {
    throw unwritable(out, cause);
  }
  return hash.digest('hex');
}

// Not tar's `create`, which records two names of one file as a link.
async function* blocksOf(files: readonly PackageFile[]): AsyncGenerator<Buffer> {
  const named = files.map((file) => ({ ...file, path: `${TOP_FOLDER}/${file.path.normalize('NFC')}` }));
  for (const { path, real, size, executable } of named.sort((a, b) => (a.path < b.path ? -1 : 1))) {
    const mode = executable ? 0o755 : 0o644;
    const block = Buffer.alloc(BLOCK);
    const header = new Header({ type: 'File', path, size, mode, mtime: MTIME, uid: 0, gid: 0 });
    const needsPax = header.encode(block);
    if (needsPax) yield new Pax({ path }).encode();
    yield block;
    yield* createReadStream(real) as AsyncIterable<Buffer>;
    yield Buffer.alloc((BLOCK - (size % BLOCK)) % BLOCK);
  }
  yield Buffer.alloc(2 * BLOCK);
}
