// Downloads or compiles the native part of better-sqlite3. npm is kept from doing so, because it would show no
// progress, and would do it twice for a git URL: in its temporary clone, and again where it installs.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { checkoutDriver, DRIVER_ADDON, packedDriver, root } from '../paths.mjs';
import { showProgress } from './progress.mjs';

const PROGRESS_INTERVAL_MS = 15_000;
const COMPILE_FAILED = `SQLite could not be compiled. The reason is above.
It needs a C++20 compiler, make and Python 3. Install them, and run the same command again:

  Debian, Ubuntu   sudo apt-get install build-essential python3
  Fedora           sudo dnf install gcc-c++ make python3
  Alpine           apk add build-base python3
  macOS            xcode-select --install`;
const WRONG_DRIVER = `The compiled SQLite driver does not load in Node ${process.version}.
Check that \`npm config get nodedir\` names no other Node, and that the compiler builds for this system.`;

const isCheckout = existsSync(path.join(root, 'packages'));
const folder = isCheckout ? checkoutDriver : packedDriver;

/** @returns {Promise<boolean>} Whether the driver is ready for this Node. */
export async function ensureDriver() {
  if (driverLoads()) return true;
  showProgress('Installing the SQLite driver.');
  download();
  return driverLoads() || compile();
}

/**
 * In a process of its own, because a driver built for another Node can crash the one that loads it.
 * @returns {boolean}
 */
function driverLoads() {
  const probe = ['--eval', 'require(process.argv[1])', path.join(folder, DRIVER_ADDON)];
  return spawnSync(process.execPath, probe).status === 0;
}

/** @returns {void} Fetches the driver that its makers built, if they have one for this system. */
function download() {
  const program = fileURLToPath(import.meta.resolve('prebuild-install/bin.js'));
  // These say where farero came from. For a git URL, prebuild-install would skip the download.
  const env = { ...process.env, npm_package_from: undefined, npm_package_resolved: undefined };
  spawnSync(process.execPath, [program], { cwd: folder, env, stdio: 'ignore' });
}

/**
 * Most builds of Node come with their headers. That saves a download, and npm's settings may name another Node's.
 * @returns {NodeJS.ProcessEnv}
 */
function ownHeaders() {
  const prefix = path.resolve(process.execPath, '../..');
  const file = path.join(prefix, 'include/node/node_version.h');
  // An earlier Node may have left its headers under the same prefix.
  const major = `#define NODE_MAJOR_VERSION ${String(Number.parseInt(process.versions.node))}\n`;
  return existsSync(file) && readFileSync(file, 'utf8').includes(major) ? { npm_config_nodedir: prefix } : {};
}

/** @returns {Promise<boolean>} */
async function compile() {
  showProgress('No prebuilt driver could be downloaded. Compiling SQLite, which takes a few minutes, once.');
  const began = Date.now();
  const elapsed = () => `${String(Math.round((Date.now() - began) / 1000))} s`;
  const timer = setInterval(
    () => showProgress(`Still compiling SQLite (${elapsed()}).`),
    PROGRESS_INTERVAL_MS,
  );
  try {
    // The driver's own script runs node-gyp, which comes with npm.
    const args = ['run', 'build-release', '--prefix', folder, '--loglevel=error'];
    await promisify(execFile)('npm', args, { env: { ...process.env, ...ownHeaders() }, maxBuffer: Infinity });
    showProgress(`Compiled SQLite in ${elapsed()}.`);
    if (driverLoads()) return true;
    console.error(WRONG_DRIVER);
    return false;
  } catch (error) {
    console.error(`${error instanceof Error ? error.message : String(error)}\n${COMPILE_FAILED}`);
    return false;
  } finally {
    clearInterval(timer);
  }
}
