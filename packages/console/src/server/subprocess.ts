// Work that would block every page if this process did it is left to a `farero` command.
import { fileURLToPath } from 'node:url';
import { FareroError } from '@farero/base';
import type { RunStats, RunVerification } from '@farero/sdk';
import { execa } from 'execa';
import type { Context } from './procedure.ts';

/** The build puts the command beside this code. */
const FARERO = fileURLToPath(new URL('farero.js', import.meta.url));

type Caller = Pick<Context, 'farero'> & Partial<Pick<Context, 'signal'>>;

export async function verifyInSubprocess(caller: Caller, run: string): Promise<RunVerification> {
  // A record that does not verify ends with exit code 1, and still has its checks.
  const { id, verified, checks } = await receiptWith<RunVerification>('checks', caller, ['verify', run]);
  return { id, verified, checks };
}

export async function patchInSubprocess(caller: Caller, run: string): Promise<Uint8Array<ArrayBuffer>> {
  const { stdout, stderr, failed } = await runFarero(caller, ['runs', 'changes', run]);
  // A response cannot be made of the resizable buffer that execa gives.
  if (!failed) return stdout.slice();
  const message = `The patch could not be made. ${Buffer.from(stderr).toString().trim()}`;
  throw new FareroError('failed', 'git-failed', message, { hint: 'Try again.' });
}

export async function statsInSubprocess(caller: Caller, flags: string[]): Promise<RunStats> {
  return (await receiptWith<{ stats: RunStats }>('stats', caller, ['stats', ...flags])).stats;
}

/** The receipt of a `runs` command. If it lacks `field`, the command's error is thrown. */
async function receiptWith<Receipt extends object>(
  field: keyof Receipt,
  caller: Caller,
  args: string[],
): Promise<Receipt> {
  const { stdout } = await runFarero(caller, ['runs', '--json', ...args]);
  const receipt = JSON.parse(Buffer.from(stdout).toString() || '{}') as Receipt & { error?: FareroError };
  if (field in receipt) return receipt;
  const {
    code = 'unexpected',
    message = 'That was cut short.',
    hint = 'Reload the page to try again.',
  } = receipt.error ?? {};
  throw new FareroError('failed', code, message, { hint });
}

function runFarero(
  { farero, signal }: Caller,
  args: string[],
): Promise<{ stdout: Uint8Array; stderr: Uint8Array; failed: boolean }> {
  return execa(process.execPath, [FARERO, ...args], {
    env: { FARERO_HOME: farero.homeFolder },
    stdin: 'ignore',
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: Infinity,
    cancelSignal: signal,
    reject: false,
  });
}
