// These run before anything is installed, so they use only Node. Each returns whether it worked.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { isBuilt } from '../build/stamp.mjs';
import { root } from '../paths.mjs';
import { missingPackages } from './missing-packages.mjs';
import { runStep } from './run-step.mjs';

// Overrides the flags that a parent npm passes on in the environment.
const npmFlags = ['--global=false', '--location=project', '--dry-run=false', '--loglevel=error'];

/** @returns {boolean} */
export function ensurePackages() {
  if (missingPackages(root).length === 0) return true;
  console.error('Installing dependencies.');
  // `npm ci` would throw the compiled SQLite driver away.
  const command = existsSync(path.join(root, 'node_modules')) ? ['install', '--no-save'] : ['ci'];
  return runStep(
    'npm',
    [...command, '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', ...npmFlags],
    'The dependencies could not be installed. The reason is above.',
  );
}

/** @returns {boolean} */
export function ensureDriver() {
  if (driverLoads()) return true;
  console.error('Installing the SQLite driver. If it has to be compiled, this takes a few minutes, once.');
  return runStep(
    'npm',
    ['run', '--silent', 'postinstall'],
    'The SQLite driver could not be built. It needs a C++ compiler, make and Python 3.',
  );
}

/**
 * @param {{ release?: boolean }} [options]
 * @returns {boolean}
 */
export function ensureBuild({ release = false } = {}) {
  if (isBuilt(root, { release })) return true;
  console.error('Building dist/.');
  return runStep(
    process.execPath,
    ['--import', 'tsx', 'tools/build/bundle.ts', ...(release ? ['--release'] : [])],
    'The build failed. The reason is above.',
  );
}

/**
 * In a process of its own, because a driver built for another Node can crash the one that loads it.
 * @returns {boolean}
 */
function driverLoads() {
  const probe = "new (require('better-sqlite3'))(':memory:')";
  return spawnSync(process.execPath, ['-e', probe], { cwd: root }).status === 0;
}
