import { Readable } from 'node:stream';
import { setAwakeTimeout } from '@farero/base';
import { startProcess, type ProcessExit, type ProcessOptions } from './start-process.ts';

export interface RunOptions extends ProcessOptions {
  /** Written to stdin, which is then closed. */
  input?: string | Uint8Array | Readable;
  /** Default: no limit. */
  timeoutMs?: number;
  /** Stops the process. The call then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** How much of the start of stdout, and of stderr, to keep. Default: 1 MiB each. */
  maxOutputBytes?: number;
  /** Of stdout. Default: UTF-8. */
  encoding?: BufferEncoding;
}

export interface RunResult extends ProcessExit {
  stdout: string;
  stderr: string;
  /** Whether either output was longer than `maxOutputBytes`. */
  truncated: boolean;
  timedOut: boolean;
}

/** Runs a command to its end. Its failure is a result; only one that cannot start, or an abort, rejects. */
export async function runProcess(options: RunOptions): Promise<RunResult> {
  const { input, signal, timeoutMs = Infinity, maxOutputBytes = 1024 * 1024 } = options;
  signal?.throwIfAborted();
  const running = await startProcess(options);
  const stop = (): void => void running.stop();

  let timedOut = false;
  const cancelTimeout = setAwakeTimeout(() => {
    timedOut = true;
    stop();
  }, timeoutMs);
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  if (input instanceof Readable) input.once('error', stop).pipe(running.stdin);
  else running.stdin.end(input);

  const [stdout, stderr, exit] = await Promise.all([
    capture(running.stdout, maxOutputBytes, options.encoding),
    capture(running.stderr, maxOutputBytes),
    running.exited.finally(cancelTimeout),
  ]);
  signal?.removeEventListener('abort', stop);
  signal?.throwIfAborted();
  const truncated = stdout.truncated || stderr.truncated;
  return { ...exit, stdout: stdout.text, stderr: stderr.text, truncated, timedOut };
}

/** Reads on past the limit, so that the process never blocks on a full pipe. */
async function capture(
  output: Readable,
  limit: number,
  encoding?: BufferEncoding,
): Promise<{ text: string; truncated: boolean }> {
  const kept: Buffer[] = [];
  let size = 0;
  for await (const chunk of output as AsyncIterable<Buffer>) {
    if (size < limit) kept.push(chunk);
    size += chunk.length;
  }
  return { text: Buffer.concat(kept, Math.min(size, limit)).toString(encoding), truncated: size > limit };
}
