import { fileURLToPath } from 'node:url';
import { FareroError } from '@farero/base';
import type { RunVerification } from '@farero/sdk';
import { execa } from 'execa';

/** The build puts the command beside this code. */
const FARERO = fileURLToPath(new URL('farero.js', import.meta.url));

type Receipt = RunVerification | { error?: Pick<FareroError, 'message' | 'hint'> };

/** Runs `farero runs verify`. In this process, replaying a whole journal would block every page. */
export async function verifyInSubprocess(
  home: string,
  run: string,
  signal: AbortSignal,
): Promise<RunVerification> {
  const { stdout } = await execa(process.execPath, [FARERO, 'runs', 'verify', '--json', run], {
    env: { FARERO_HOME: home },
    stdio: ['ignore', 'pipe', 'ignore'],
    cancelSignal: signal,
    // A record that does not verify ends with exit code 1, and still has a receipt.
    reject: false,
  });
  const receipt = JSON.parse(stdout || '{}') as Receipt;
  if ('checks' in receipt) return { id: receipt.id, verified: receipt.verified, checks: receipt.checks };
  throw new FareroError('failed', 'verify-failed', receipt.error?.message ?? 'Verifying was cut short.', {
    hint: receipt.error?.hint ?? `Try it in a terminal: farero runs verify ${run}`,
  });
}
