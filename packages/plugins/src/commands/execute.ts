import { StringDecoder } from 'node:string_decoder';
import { Masker, type ErrorCode } from '@farero/base';
import { superviseProcess, type StopReason } from '@farero/sandbox';
import type { CommandResult, Engine } from '@farero/store';
import { readCommandKeys } from '../keys/keys.ts';
import { commandMasker } from '../keys/mask-keys.ts';
import { startCommand, type Launch } from './launch.ts';
import { unlessAborted } from './unless-aborted.ts';

/** Caps the limit that a package declares, since output is held in memory and stored. */
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

export interface Execution extends CommandResult {
  /** Present when `reason` is. */
  code?: ErrorCode;
}

type Stop = Required<Pick<Execution, 'status' | 'code' | 'reason'>>;

const CANCELLED: Stop = {
  status: 'cancelled',
  code: 'command-cancelled',
  reason: 'It was stopped before it ended, and may have done part of its work.',
};

/** Runs a command to its end, or to a limit. It throws only if the command did not start. */
export async function executeCommand(
  engine: Engine,
  launch: Launch,
  signal: AbortSignal,
  runMasker = new Masker(),
): Promise<Execution> {
  const { pinned, command } = launch;
  // A keychain may wait for ever for the user to unlock it.
  const credentials = await unlessAborted(readCommandKeys(engine, pinned, command), signal);
  if (credentials === undefined) return { ...CANCELLED, exitCode: null, stdout: '', stderr: '' };

  const masker = commandMasker(runMasker, Object.values(credentials));
  const running = await startCommand(engine.home, launch);
  const { timeoutMs, outputBytes } = command.limits;
  const maxOutputBytes = Math.min(outputBytes, MAX_OUTPUT_BYTES);
  const input = command.credentials.length > 0 ? JSON.stringify({ version: 1, credentials }) : undefined;
  const supervision = { input, signal, timeoutMs, maxOutputBytes, stopAtOutputLimit: true };
  // The process has ended by then, so `stop` only waits for its scratch folder to be removed.
  const exit = await superviseProcess(running, supervision).finally(() => running.stop());

  const isCut = exit.stoppedBy !== undefined || exit.code !== 0;
  // The decoder keeps back a last character that is not whole, so a key that was cut there is still recognised.
  const mask = (bytes: Buffer): string => masker.mask(new StringDecoder().write(bytes), { isCut });
  const output = { stdout: mask(exit.stdout), stderr: mask(exit.stderr) };
  if (exit.stoppedBy !== undefined)
    return { ...describeStop(exit.stoppedBy, timeoutMs, maxOutputBytes), exitCode: null, ...output };
  if (exit.code === 0) return { status: 'completed', exitCode: 0, ...output };
  const how = exit.signal === null ? `exited with ${exit.code ?? ''}` : `was ended by ${exit.signal}`;
  return { ...failure('command-failed', `It ${how}.`), exitCode: exit.code, ...output };
}

function describeStop(reason: StopReason, timeoutMs: number, maxBytes: number): Stop {
  switch (reason) {
    case 'abort':
      return CANCELLED;
    case 'timeout':
      return failure('command-timeout', `It was stopped at its time limit of ${timeoutMs} ms.`);
    case 'stdout':
    case 'stderr':
      return failure(
        'command-output-limit',
        `It was stopped at its limit of ${maxBytes} bytes of ${reason}.`,
      );
  }
}

function failure(code: ErrorCode, reason: string): Stop {
  return { status: 'failed', code, reason };
}
