import { stat } from 'node:fs/promises';
import { errorAt } from '../findings.ts';
import { invalidPackage } from '../invalid-package.ts';
import { MAX_PACKAGE_BYTES } from '../limits.ts';
import { inBatches } from './in-batches.ts';
import type { Tree } from './tree.ts';

export interface PackageFile {
  path: string;
  real: string;
  executable: boolean;
}

/** The files of a tree, refused before any is read if they are too large together. */
export function measure(tree: Tree): Promise<PackageFile[]> {
  let total = 0;
  return inBatches([...tree.files], async ([path, real]) => {
    const { size, mode } = await stat(real);
    total += size;
    if (total <= MAX_PACKAGE_BYTES) return { path, real, executable: (mode & 0o100) !== 0 };
    const message = `The package is over the limit of ${MAX_PACKAGE_BYTES / 2 ** 30} GiB.`;
    const fix = 'Remove what it does not need to run.';
    throw invalidPackage([errorAt({ file: '.' }, { code: 'package-too-large', message, fix })]);
  });
}
