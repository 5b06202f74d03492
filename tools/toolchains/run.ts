// Usage: run.ts [VITEST ARGUMENTS]
// Runs real package managers in the sandbox, in a network namespace that has only loopback, with an empty environment.
import path from 'node:path';
import { execa } from 'execa';
import { root } from '../paths.mjs';
import { toolchainsFolder } from './folders.ts';

await import('./install.ts');

// Not /tmp, which is often too small for a compiler, and cannot hold hard links to the installed one.
const scratch = '/var/tmp';

const vitest = [
  process.execPath,
  path.join(root, 'node_modules/vitest/vitest.mjs'),
  'run',
  '--config',
  'tools/toolchains/vitest.config.js',
];
const env = {
  PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`,
  HOME: scratch,
  TMPDIR: scratch,
  NO_COLOR: process.env.NO_COLOR,
  FARERO_TOOLCHAINS: path.resolve(toolchainsFolder),
};
const isolation = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
const { exitCode, shortMessage } = await execa('bwrap', [...isolation, ...vitest, ...process.argv.slice(2)], {
  cwd: root,
  env,
  extendEnv: false,
  stdio: 'inherit',
  reject: false,
});
if (exitCode === undefined) console.error(shortMessage);
process.exitCode = exitCode ?? 1;
