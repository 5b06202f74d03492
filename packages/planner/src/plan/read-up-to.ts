import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';

/** Throws `tooLarge` for a file of more than `maxBytes`. It counts while reading, since a pipe has no size. */
export async function readUpTo(file: string, maxBytes: number, tooLarge: string): Promise<Buffer> {
  // `end` is inclusive, so this reads one byte past the limit.
  const bytes = await buffer(createReadStream(file, { end: maxBytes }));
  if (bytes.length > maxBytes) throw new Error(tooLarge);
  return bytes;
}
