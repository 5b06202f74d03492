import { statSync } from 'node:fs';
import { MAX_PACKAGE_BYTES } from '../limits.ts';
import { yieldToEventLoop } from './yield-to-event-loop.ts';
import { refuseSize } from './entry-checker.ts';
import type { Tree } from './tree.ts';

export interface PackageFile {
  /** From the top of the tree, with `/`. */
  path: string;
  /** The file that holds its bytes. */
  real: string;
  size: number;
  executable: boolean;
}

/** Gives each file's size and mode. Throws, before any file is read, if the total is too large. */
export async function measure(tree: Tree): Promise<PackageFile[]> {
  const files: PackageFile[] = [];
  let total = 0;
  for (const [path, real] of tree.files) {
    await yieldToEventLoop();
    const { size, mode } = statSync(real);
    total += size;
    if (total > MAX_PACKAGE_BYTES) refuseSize();
    files.push({ path, real, size, executable: (mode & 0o100) !== 0 });
  }
  return files;
}
