import { spawnSync } from 'node:child_process';
import { root } from '../paths.mjs';

/**
 * Runs a step of the setup in the checkout. Its output goes to stderr, since stdout is the CLI's.
 * @param {string} program
 * @param {string[]} args
 * @param {string} failure What to say if it fails.
 * @returns {boolean} Whether it worked.
 */
export function run(program, args, failure) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (error) throw error;
  if (status !== 0) console.error(failure);
  return status === 0;
}
