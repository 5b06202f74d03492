// npm runs this before it packs the checkout. To install from a git URL, it packs a temporary clone.
import { cpSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { checkoutDriver, DRIVER_ADDON, packedDriver, root } from '../paths.mjs';
import { ensureDriver } from './sqlite-driver.mjs';
import { ensureBuild, ensurePackages } from './steps.mjs';

const isTemporaryClone = process.env._PACOTE_NO_PREPARE_ !== undefined;

if (!(ensurePackages() && ensureBuild({ release: true }))) process.exit(1);
if (isTemporaryClone) {
  if (!(await ensureDriver())) process.exit(1);
  // npm installs the clone's dependencies anyway, and this package is for this machine, so the driver goes with it.
  cpSync(path.join(checkoutDriver, DRIVER_ADDON), path.join(packedDriver, DRIVER_ADDON));
  removeLinkToClone();
}

/**
 * In `npm install -g GIT_URL`, `--global` leaks into the install that npm runs in its temporary clone.
 * That links the clone into the prefix, and the package would be unpacked through the link and deleted
 * with the clone. It also discards dependencies unpacked so far, hence `bundleDependencies`.
 * @returns {void}
 */
function removeLinkToClone() {
  const { npm_config_global_prefix: prefix = '', npm_package_name: name = '' } = process.env;
  const installed = path.join(prefix, 'lib/node_modules', name);
  if (!existsSync(installed) || realpathSync(installed) !== root) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
