import { addAbortListener } from 'node:events';
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { Masker, setAwakeTimeout } from '@farero/base';
import type { Command } from '@farero/manifest';
import type { RunningProcess } from '@farero/sandbox';
import type { CommandResult } from '@farero/store';
import type { PluginContext } from '../context.ts';
import { readCommandKeys } from '../keys/keys.ts';
import { commandMasker } from '../keys/mask-keys.ts';
import { startCommand, type Launch } from './launch.ts';

/** Whatever a package declares: output is held in memory, and stored. */
const MOST_OUTPUT_BYTES = 16 * 1024 * 1024;

export interface Execution extends CommandResult {
  /** Stable. Present when `reason` is. */
  code?: string;
}

type Stop = Required<Pick<Execution, 'status' | 'code' | 'reason'>>;

const CANCELLED: Stop = {
  status: 'cancelled',
  code: 'command-cancelled',
  reason: 'It was stopped before it ended, and may have done part of its work.',
};

/** Runs a command to its end, or to a limit. It throws only if the command did not start. */
export async function executeCommand(
  context: PluginContext,
  launch: Launch,
  signal: AbortSignal,
  runMasker = new Masker(),
): Promise<Execution> {
  const { pinned, command } = launch;
  const credentials = await unlessAborted(readCommandKeys(context, pinned, command), signal);
  if (credentials === undefined) return { ...CANCELLED, exitCode: null, stdout: '', stderr: '' };

  const masker = commandMasker(runMasker, Object.values(credentials));
  const running = await startCommand(context.home, launch);
  running.stdin.end(command.credentials.length > 0 ? JSON.stringify({ version: 1, credentials }) : undefined);
  // Once it has ended, `stop` only waits for its scratch folder to go.
  return supervise(running, command.limits, masker, signal).finally(() => running.stop());
}

async function supervise(
  running: RunningProcess,
  { timeoutMs, outputBytes }: Command['limits'],
  masker: Masker,
  signal: AbortSignal,
): Promise<Execution> {
  const limit = Math.min(outputBytes, MOST_OUTPUT_BYTES);
  const stops: Stop[] = [];
  const stop = (why: Stop): void => {
    stops.push(why);
    void running.stop();
  };
  const late = failure('command-timeout', `It was stopped at its time limit of ${timeoutMs} ms.`);
  const cancelTimeout = setAwakeTimeout(() => stop(late), timeoutMs);
  const listener = addAbortListener(signal, () => stop(CANCELLED));
  const read = (name: 'stdout' | 'stderr'): Promise<string> =>
    capture(running[name], limit, () =>
      stop(failure('command-output-limit', `It was stopped at its limit of ${limit} bytes of ${name}.`)),
    );
  const exited = running.exited.finally(() => {
    cancelTimeout();
    listener[Symbol.dispose]();
  });
  const [out, err, exit] = await Promise.all([read('stdout'), read('stderr'), exited]);

  const [stopped] = stops;
  const isCut = stopped !== undefined || exit.code !== 0;
  const output = { stdout: masker.mask(out, { isCut }), stderr: masker.mask(err, { isCut }) };
  if (stopped !== undefined) return { ...stopped, exitCode: null, ...output };
  if (exit.code === 0) return { status: 'completed', exitCode: 0, ...output };
  const how = exit.signal === null ? `exited with ${exit.code ?? ''}` : `was ended by ${exit.signal}`;
  return { ...failure('command-failed', `It ${how}.`), exitCode: exit.code, ...output };
}

/** Reads on past the limit, so that a process that is being stopped never blocks on a full pipe. */
async function capture(output: Readable, limit: number, onLimit: () => void): Promise<string> {
  const decoder = new StringDecoder('utf8');
  let [text, room] = ['', limit];
  for await (const chunk of output as AsyncIterable<Buffer>) {
    if (room < 0) continue;
    text += decoder.write(chunk.subarray(0, room));
    room -= chunk.length;
    if (room < 0) onLimit();
  }
  // The decoder keeps back a last character that is not whole, so a key that was cut there is still recognised.
  return text;
}

/** A keychain may wait for ever for a person to unlock it. */
async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  let listener: Disposable | undefined;
  const aborted = new Promise<undefined>((resolve) => {
    listener = addAbortListener(signal, () => resolve(undefined));
  });
  return Promise.race([aborted, work]).finally(() => listener?.[Symbol.dispose]());
}

function failure(code: string, reason: string): Stop {
  return { status: 'failed', code, reason };
}
