import path from 'node:path';
import { execa } from 'execa';
import { root } from '../paths.mjs';

/** Not /tmp, which is often too small for a compiler, and cannot hold hard links to the installed one. */
const SCRATCH = '/var/tmp';

/**
 * Runs a suite in a network namespace that has only loopback, with no variables but `variables` and the basic ones. It
 * passes on this process's arguments, and sets its exit code.
 */
export async function runIsolated(config: string, variables: NodeJS.ProcessEnv): Promise<void> {
  const isolation = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
  const vitest = [process.execPath, path.join(root, 'node_modules/vitest/vitest.mjs')];
  const args = [...isolation, ...vitest, 'run', '--config', config, ...process.argv.slice(2)];
  const env = {
    PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: SCRATCH,
    TMPDIR: SCRATCH,
    NO_COLOR: process.env.NO_COLOR,
    ...variables,
  };
  const options = { cwd: root, env, extendEnv: false, stdio: 'inherit', reject: false } as const;
  const { exitCode, shortMessage } = await execa('bwrap', args, options);
  if (exitCode === undefined) console.error(shortMessage);
  process.exitCode = exitCode ?? 1;
}
