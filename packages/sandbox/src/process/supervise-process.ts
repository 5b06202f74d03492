import { addAbortListener } from 'node:events';
import { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { setAwakeTimeout } from '@farero/base';
import type { ProcessExit, RunningProcess } from './start-process.ts';

export interface Supervision {
  /** Written to stdin, which is then closed. */
  input?: string | Uint8Array | Readable;
  /** Default: no limit. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** How much of the start of stdout, and of stderr, to keep. Default: 1 MiB each. */
  maxOutputBytes?: number;
  /** Stops a process that prints more than that. By default the rest is read and dropped. */
  stopAtOutputLimit?: boolean;
  /** Gets all of both outputs as they come, whatever the limit. */
  onOutput?: (text: string) => void;
}

export type StopReason = 'timeout' | 'abort' | 'stdout' | 'stderr';

export interface SupervisedExit extends ProcessExit {
  stdout: Buffer;
  stderr: Buffer;
  /** Whether either output was longer than `maxOutputBytes`. */
  truncated: boolean;
  /** The first limit that stopped the process. Absent if it ended by itself. */
  stoppedBy?: StopReason;
}

/** Gives a started process its input, collects its output, and stops its whole tree at a limit. */
export async function superviseProcess(
  running: RunningProcess,
  { input, signal, timeoutMs = Infinity, maxOutputBytes = 1024 * 1024, ...options }: Supervision,
): Promise<SupervisedExit> {
  let stoppedBy: StopReason | undefined;
  let truncated = false;

  function stop(reason: StopReason): void {
    stoppedBy ??= reason;
    void running.stop();
  }

  /** Reads on past the limit, so that the process never blocks on a full pipe. */
  async function capture(name: 'stdout' | 'stderr'): Promise<Buffer> {
    const kept: Buffer[] = [];
    const decoder = new StringDecoder();
    let size = 0;
    for await (const chunk of running[name] as AsyncIterable<Buffer>) {
      options.onOutput?.(decoder.write(chunk));
      if (size < maxOutputBytes) kept.push(chunk);
      size += chunk.length;
      if (size <= maxOutputBytes) continue;
      truncated = true;
      if (options.stopAtOutputLimit) stop(name);
    }
    return Buffer.concat(kept, Math.min(size, maxOutputBytes));
  }

  const cancelTimeout = setAwakeTimeout(() => stop('timeout'), timeoutMs);
  const listener = signal && addAbortListener(signal, () => stop('abort'));
  if (input instanceof Readable) input.once('error', () => stop('abort')).pipe(running.stdin);
  else running.stdin.end(input);

  const exited = running.exited.finally(() => {
    cancelTimeout();
    listener?.[Symbol.dispose]();
  });
  const [stdout, stderr, exit] = await Promise.all([capture('stdout'), capture('stderr'), exited]);
  return { ...exit, stdout, stderr, truncated, stoppedBy };
}
