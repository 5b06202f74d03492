import { findProgram, runProcess, withEnginePath } from '@farero/sandbox';
import type { GitHubContext } from './host.ts';

const TIMEOUT_MS = 30_000;

/** What one of the person's programs prints, or undefined if it is missing or fails. No checkout can supply it. */
export async function askProgram(
  name: string,
  args: string[],
  context: GitHubContext,
): Promise<string | undefined> {
  const env = withEnginePath(context.env);
  const command = findProgram(name, env);
  if (command === undefined) return undefined;
  const { signal } = context;
  const { code, stdout } = await runProcess({ command, args, cwd: '/', env, signal, timeoutMs: TIMEOUT_MS });
  return code === 0 ? stdout.trim() : undefined;
}
