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
  const options = { env: withEnginePath(env), extendEnv: false, cwd: '/', timeout: TIMEOUT_MS };
  const { execa } = await import('execa');
  const found = await execa('security', args, options).catch(() => undefined);
  return found?.stdout.trim() || undefined;
}
