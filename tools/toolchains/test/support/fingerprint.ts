import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { digest } from './registry.ts';

/** Every name under `folder` with its mode and contents, apart from those in `skipped`. */
export function fingerprint(folder, skipped = []) {
  const entries = {};
  const visit = (name) => {
    if (skipped.includes(name)) return;
    const file = path.join(folder, name);
    const stats = lstatSync(file);
    const content = stats.isSymbolicLink()
      ? readlinkSync(file)
      : stats.isFile()
        ? digest('sha1', readFileSync(file))
        : '';
    entries[name] = `${stats.mode.toString(8)} ${content}`;
    if (stats.isDirectory()) for (const child of readdirSync(file)) visit(path.join(name, child));
  };
  visit('.');
  return entries;
}
