import { constants } from 'node:fs';
import { chmod, copyFile, mkdir } from 'node:fs/promises';
import path from 'node:path';
import { inBatches } from './in-batches.ts';
import { measure } from './measure.ts';
import type { Tree } from './tree.ts';

/** Writes a tree's files under `dest` as regular files, and gives the same tree backed by the copies. */
export async function copyTree(tree: Tree, dest: string): Promise<Tree> {
  const files = await measure(tree);
  for (const folder of new Set(files.map((file) => path.dirname(file.path)))) {
    await mkdir(path.join(dest, folder), { recursive: true });
  }
  const copies = await inBatches(files, async (file) => {
    const copy = path.join(dest, file.path);
    await copyFile(file.real, copy, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    await chmod(copy, file.executable ? 0o755 : 0o644);
    return [file.path, copy] as const;
  });
  return { ...tree, files: new Map(copies) };
}
