// Usage: run.ts [VITEST ARGUMENTS]
// Runs the lab's suite in a network namespace that has only loopback, with an empty environment.
import path from 'node:path';
import { execa } from 'execa';
import { root } from '../paths.mjs';
import { labFolder } from './folders.ts';

await import('./install.ts');

// Not /tmp: the sandbox puts an empty folder there, which would hide each test's HOME from its agent.
const scratch = '/var/tmp';

const vitest = [
  process.execPath,
  path.join(root, 'node_modules/vitest/vitest.mjs'),
  'run',
  '--config',
  'tools/lab/vitest.config.js',
];
const env = {
  PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`,
  HOME: scratch,
  TMPDIR: scratch,
  NO_COLOR: process.env.NO_COLOR,
  FARERO_TEST_SHORT: process.env.FARERO_TEST_SHORT,
  FARERO_LAB: labFolder,
  FARERO_LAB_PANEL: process.env.FARERO_LAB_PANEL && path.resolve(process.env.FARERO_LAB_PANEL),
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
