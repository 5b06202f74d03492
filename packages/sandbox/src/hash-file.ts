import { createHash } from 'node:crypto';
import { createReadStream, type Stats } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';

/** Hashes `prefix` and then the file's content. With `isLink`, the link's target is the content. */
export async function hashFile(
  file: string | Buffer,
  { algorithm = 'sha256', prefix = '', isLink = false } = {},
): Promise<string> {
  const hash = createHash(algorithm).update(prefix);
  if (isLink) hash.update(await readlink(file, 'buffer'));
  else await pipeline(createReadStream(file), hash);
  return hash.digest('hex');
}

/** The id that git would give a file or a link, with no filter. */
export function blobIdOf(file: string | Buffer, stats: Stats, algorithm: string): Promise<string> {
  return hashFile(file, { algorithm, prefix: `blob ${stats.size}\0`, isLink: stats.isSymbolicLink() });
}
