import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { run } from '../../setup/run.mjs';

export const PEERS = path.join(import.meta.dirname, '../peers');

/** No install script runs, so nothing is compiled: LangGraph is given the project's SQLite driver. */
export function installPeers(): void {
  const stamp = path.join(PEERS, 'node_modules/.installed');
  const wanted = readFileSync(path.join(PEERS, 'package-lock.json'), 'utf8');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;

  console.error('Installing the peers.');
  const flags = ['--prefix', PEERS, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!run('npm', ['ci', ...flags], 'The reason is above.'))
    throw new Error('The peers could not be installed.');
  writeFileSync(stamp, wanted);
}
