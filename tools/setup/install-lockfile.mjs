import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { runStep } from './run-step.mjs';

/**
 * Runs `npm ci` in a folder with a lockfile of its own, unless it is up to date. Exits if npm fails.
 * @param {string} folder
 * @param {string} what
 * @returns {void}
 */
export function installLockfile(folder, what) {
  const stamp = path.join(folder, 'node_modules/.installed');
  const wanted = readFileSync(path.join(folder, 'package-lock.json'), 'utf8');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;

  console.error(`Installing ${what}.`);
  const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!runStep('npm', ['ci', ...flags], `Could not install ${what}. The reason is above.`)) process.exit(1);
  writeFileSync(stamp, wanted);
}
