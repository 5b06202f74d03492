import { startProcess, type ProcessExit, type ProcessOptions } from './start-process.ts';
import { superviseProcess, type Supervision } from './supervise-process.ts';

export interface RunOptions extends ProcessOptions, Supervision {
  /** The encoding of stdout. Default: UTF-8. */
  encoding?: BufferEncoding;
}

export interface RunResult extends ProcessExit {
  stdout: string;
  stderr: string;
  truncated: boolean;
  timedOut: boolean;
}

/** Runs a command to its end. It rejects only if the command cannot start, or with the reason of an abort. */
export async function runProcess(options: RunOptions): Promise<RunResult> {
  options.signal?.throwIfAborted();
  const { stdout, stderr, stoppedBy, ...exit } = await superviseProcess(await startProcess(options), options);
  options.signal?.throwIfAborted();
  const timedOut = stoppedBy === 'timeout';
  return { ...exit, stdout: stdout.toString(options.encoding), stderr: stderr.toString(), timedOut };
}
