import path from 'node:path';
import { execa } from 'execa';
import { root } from '../paths.mjs';

/** Not /tmp, which is often too small for a compiler, and cannot hold hard links to the installed one. */
const SCRATCH = '/var/tmp';

/**
 * Runs a suite in a network namespace that has only loopback, with no variables but `variables` and the basic ones.
 * Resolves with vitest's exit code. Its report goes to the descriptor `output`.
 */
export async function runIsolated(
  config: string,
  variables: NodeJS.ProcessEnv,
  { args = process.argv.slice(2), output = 1 }: { args?: string[]; output?: 1 | 2 } = {},
): Promise<number> {
  const isolation = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
  const vitest = [process.execPath, path.join(root, 'node_modules/vitest/vitest.mjs')];
  const env = {
    PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: SCRATCH,
    TMPDIR: SCRATCH,
    NO_COLOR: process.env.NO_COLOR,
    ...variables,
  };
  const { exitCode, shortMessage } = await execa(
    'bwrap',
    [...isolation, ...vitest, 'run', '--config', config, ...args],
    { cwd: root, env, extendEnv: false, stdio: ['inherit', output, 'inherit'], reject: false },
  );
  if (exitCode === undefined) console.error(shortMessage);
  return exitCode ?? 1;
}
