// These run before anything is installed, so they use only Node. Each returns whether it worked.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { isBuilt } from '../build/stamp.mjs';
import { root } from '../paths.mjs';
import { missingPackages } from './missing-packages.mjs';
import { showProgress } from './progress.mjs';
import { runStep } from './run-step.mjs';

// Overrides the flags that a parent npm passes on in the environment.
const npmFlags = ['--global=false', '--location=project', '--dry-run=false', '--loglevel=error'];

/** @returns {boolean} */
export function ensurePackages() {
  if (missingPackages(root).length === 0) return true;
  showProgress('Installing dependencies.');
  // `npm ci` would throw the compiled SQLite driver away.
  const command = existsSync(path.join(root, 'node_modules')) ? ['install', '--no-save'] : ['ci'];
  return runStep(
    'npm',
    [...command, '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', ...npmFlags],
    'The dependencies could not be installed. The reason is above.',
  );
}

/**
 * @param {{ release?: boolean }} [options]
 * @returns {boolean}
 */
export function ensureBuild({ release = false } = {}) {
  if (isBuilt(root, { release })) return true;
  showProgress('Building dist/.');
  return runStep(
    process.execPath,
    ['--import', 'tsx', 'tools/build/bundle.ts', ...(release ? ['--release'] : [])],
    'The build failed. The reason is above.',
  );
}
