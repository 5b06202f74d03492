// npm runs this before it packs the checkout, which is also how it installs from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { root } from '../paths.mjs';
import { ensureBuild, ensurePackages } from './steps.mjs';

if (!(ensurePackages() && ensureBuild({ release: true }))) process.exit(1);
removeLinkToClone();

/**
 * In `npm install -g GIT_URL`, `--global` leaks into the install that npm runs in its temporary clone.
 * That links the clone into the prefix, and the package would be unpacked through the link and deleted
 * with the clone. It also discards dependencies unpacked so far, hence `bundleDependencies`.
 * @returns {void}
 */
function removeLinkToClone() {
  const { _PACOTE_NO_PREPARE_: gitUrl, npm_config_global_prefix: prefix = '' } = process.env;
  // Outside a git install the link is wanted: it is what `npm link` makes.
  if (gitUrl === undefined) return;
  const installed = path.join(prefix, 'lib/node_modules', process.env.npm_package_name ?? '');
  if (!existsSync(installed) || realpathSync(installed) !== root) return;
  unlinkSync(installed);
  mkdirSync(installed);
}
