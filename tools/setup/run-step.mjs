import { spawnSync } from 'node:child_process';
import { root } from '../paths.mjs';

/**
 * Runs a step of the setup in the checkout. Its output is long, so it is shown only on failure. It goes to stderr,
 * because `npm start` keeps stdout for the CLI.
 * @param {string} program
 * @param {string[]} args
 * @param {string} failure What to say if it fails.
 * @returns {boolean} Whether it worked.
 */
export function runStep(program, args, failure) {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd: root,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error) throw error;
  if (status !== 0) console.error(`${stdout}${stderr}\n${failure}`);
  return status === 0;
}
