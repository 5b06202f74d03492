import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { yieldToEventLoop } from './yield-to-event-loop.ts';

// A stream would allocate each chunk. Sharing this buffer is safe, as it holds nothing across an `await`.
const chunk = Buffer.allocUnsafeSlow(256 * 1024);

/** The SHA-256 of a file, in hex. */
export async function hashFile(file: string): Promise<string> {
  const hash = createHash('sha256');
  const descriptor = openSync(file, 'r');
  try {
    for (;;) {
      await yieldToEventLoop();
      const length = readSync(descriptor, chunk);
      if (length === 0) return hash.digest('hex');
      hash.update(chunk.subarray(0, length));
    }
  } finally {
    closeSync(descriptor);
  }
}
