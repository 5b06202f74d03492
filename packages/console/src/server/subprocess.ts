// Work that would block every page if this process did it is left to a `farero` command.
import { fileURLToPath } from 'node:url';
import { FareroError } from '@farero/base';
import type { RunStats, RunVerification } from '@farero/sdk';
import { execa } from 'execa';
import type { Context } from './procedure.ts';

/** The build puts the command beside this code. */
const FARERO = fileURLToPath(new URL('farero.js', import.meta.url));

type Caller = Pick<Context, 'farero'> & Partial<Pick<Context, 'signal'>>;
type Receipt = RunVerification | { error?: Pick<FareroError, 'message' | 'hint'> };

export async function verifyInSubprocess(caller: Caller, run: string): Promise<RunVerification> {
  // A record that does not verify ends with exit code 1, and still has a receipt.
  const { stdout } = await runFarero(caller, ['runs', 'verify', '--json', run]);
  const receipt = JSON.parse(Buffer.from(stdout).toString() || '{}') as Receipt;
  if ('checks' in receipt) return { id: receipt.id, verified: receipt.verified, checks: receipt.checks };
  throw new FareroError('failed', 'verify-failed', receipt.error?.message ?? 'Verifying was cut short.', {
    hint: receipt.error?.hint ?? 'Reload the page to try again.',
  });
}

export async function patchInSubprocess(caller: Caller, run: string): Promise<Uint8Array<ArrayBuffer>> {
  const { stdout, stderr, failed } = await runFarero(caller, ['runs', 'changes', run]);
  // A response cannot be made of the resizable buffer that execa gives.
  if (!failed) return stdout.slice();
  const message = `The patch could not be made. ${Buffer.from(stderr).toString().trim()}`;
  throw new FareroError('failed', 'git-failed', message, { hint: 'Try again.' });
}

export async function statsInSubprocess(caller: Caller, flags: string[]): Promise<RunStats> {
  const { stdout } = await runFarero(caller, ['runs', 'stats', '--json', ...flags]);
  const { stats, error } = JSON.parse(Buffer.from(stdout).toString() || '{}') as {
    stats?: RunStats;
    error?: FareroError;
  };
  if (stats) return stats;
  throw new FareroError('failed', error?.code ?? 'unexpected', error?.message ?? 'Adding up was cut short.', {
    hint: error?.hint ?? 'Reload the page to try again.',
  });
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
