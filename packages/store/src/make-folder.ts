import { mkdirSync, statSync } from 'node:fs';
import path from 'node:path';

/**
 * Creates a folder and its missing parents, for their owner alone.
 * Node's own `recursive` never returns if a parent exists but refuses new entries, as under /proc.
 */
export function makeFolder(folder: string): void {
  const parent = path.dirname(folder);
  if (parent === folder || isFolder(folder)) return;
  makeFolder(parent);
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if (!isFolder(folder)) throw error;
  }
}

function isFolder(folder: string): boolean {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
