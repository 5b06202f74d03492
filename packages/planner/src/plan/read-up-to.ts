import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';

/** A file's bytes, or nothing if it has more than `maxBytes`. They are counted as they come, since a pipe has no size. */
export async function readUpTo(file: string, maxBytes: number): Promise<Buffer | undefined> {
  // `end` is inclusive, so this reads one byte past the limit.
  const bytes = await buffer(createReadStream(file, { end: maxBytes }));
  return bytes.length > maxBytes ? undefined : bytes;
}
