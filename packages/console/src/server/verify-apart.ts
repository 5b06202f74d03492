import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { FareroError } from '@farero/base';
import type { RunVerification } from '@farero/history';

/** The build puts the command beside this code. */
const FARERO = fileURLToPath(new URL('farero.js', import.meta.url));

type Receipt = RunVerification | { error?: Pick<FareroError, 'message' | 'hint'> };

/** Asks `farero runs verify`. It replays the whole journal in one go, which here would hold up every page. */
export async function verifyApart(home: string, run: string, signal: AbortSignal): Promise<RunVerification> {
  const child = spawn(process.execPath, [FARERO, 'runs', 'verify', '--json', run], {
    env: { ...process.env, FARERO_HOME: home },
    stdio: ['ignore', 'pipe', 'ignore'],
    signal,
  });
  const [printed] = await Promise.all([text(child.stdout), once(child, 'close')]);
  const receipt = JSON.parse(printed || '{}') as Receipt;
  if ('checks' in receipt) return { id: receipt.id, verified: receipt.verified, checks: receipt.checks };
  throw new FareroError('failed', 'verify-failed', receipt.error?.message ?? 'Verifying was cut short.', {
    hint: receipt.error?.hint ?? `Try it in a terminal: farero runs verify ${run}`,
  });
}
