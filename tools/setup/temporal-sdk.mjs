// Installs Temporal's SDK beside its package, for the type checker, the linter and its tests.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../paths.mjs';
import { run } from './run.mjs';

const folder = path.join(root, 'packages/temporal/sdk');
const stamp = path.join(folder, 'node_modules/.installed');
const wanted = readFileSync(path.join(folder, 'package-lock.json'), 'utf8');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.error("Installing Temporal's SDK.");
  const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!run('npm', ['ci', ...flags], 'The SDK could not be installed. The reason is above.')) process.exit(1);
  writeFileSync(stamp, wanted);
}
