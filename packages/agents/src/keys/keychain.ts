import { withEnginePath } from '@farero/sandbox';

/** macOS may first ask the user for permission. */
const TIMEOUT_MS = 60_000;

/** Reads an agent's entry in the macOS keychain, which it cannot reach from the sandbox. */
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
