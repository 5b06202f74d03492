import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { withEnginePath } from '@farero/sandbox';

/** macOS may first ask the person whether to allow it. */
const TIMEOUT_MS = 60_000;

/** An agent's own entry in the keychain of macOS, which the sandbox closes to it. Undefined if there is none. */
export async function readKeychain(
  service: string,
  account: string,
  env: Readonly<Record<string, string>>,
): Promise<string | undefined> {
  if (process.platform !== 'darwin') return undefined;
  const args = ['find-generic-password', '-a', account, '-w', '-s', service];
  const options = { env: withEnginePath(env), cwd: '/', timeout: TIMEOUT_MS };
  const found = await promisify(execFile)('security', args, options).catch(() => undefined);
  return found?.stdout.trim() || undefined;
}
