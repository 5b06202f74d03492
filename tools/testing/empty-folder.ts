import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/**
 * A real path, removed after the test and after whatever else it has to clean up. By default it has a space and an
 * accent, which every path has to survive.
 */
export function emptyFolder(parent: string = tmpdir(), prefix: string = 'farero é-'): string {
  const folder = realpathSync(mkdtempSync(path.join(parent, prefix)));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
