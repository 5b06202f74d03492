import { PassThrough, type Readable } from 'node:stream';

/** How long a pipe may stay open after its process has ended. */
const DRAIN_TIMEOUT_MS = 200;

/**
 * A copy of a process's output that keeps what is unread when the process ends (Node would drop it), and that
 * ends soon after the process does, even if a stray grandchild holds the pipe.
 */
export function relayOutput(pipe: Readable, exited: Promise<unknown>): Readable {
  const output = new PassThrough();
  pipe.on('error', () => undefined).on('close', () => output.end());
  pipe.pipe(output, { end: false });

  void exited.then(() => {
    if (pipe.destroyed) return;
    // No more than the pipe's buffer is left, so take it without waiting for the reader.
    pipe.unpipe(output);
    pipe.on('data', (chunk: Buffer) => output.write(chunk)).resume();
    // `setImmediate` lets a busy event loop poll the pipe once more.
    const timer = setTimeout(() => setImmediate(() => pipe.destroy()), DRAIN_TIMEOUT_MS);
    pipe.on('close', () => clearTimeout(timer));
  });
  return output;
}
