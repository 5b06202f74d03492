import { stat } from 'node:fs/promises';
import { MAX_PACKAGE_BYTES } from '../limits.ts';
import { inBatches } from './in-batches.ts';
import { refuseSize } from './inventory.ts';
import type { Tree } from './tree.ts';

export interface PackageFile {
  path: string;
  real: string;
  size: number;
  executable: boolean;
}

/** The files of a tree, refused before any is read if they are too large together. */
export function measure(tree: Tree): Promise<PackageFile[]> {
  let total = 0;
  return inBatches([...tree.files], async ([path, real]) => {
    const { size, mode } = await stat(real);
    total += size;
    if (total <= MAX_PACKAGE_BYTES) return { path, real, size, executable: (mode & 0o100) !== 0 };
    refuseSize();
  });
}
