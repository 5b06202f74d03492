import { chmodSync, constants, copyFileSync, mkdirSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import path from 'node:path';
import { yieldToEventLoop } from './yield-to-event-loop.ts';
import { measure } from './measure.ts';
import type { Tree } from './tree.ts';

const NEW_OR_CLONED = constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE;
/** A synchronous copy blocks the event loop, so larger files are copied asynchronously. */
const MAX_SYNC_COPY_BYTES = 4 * 2 ** 20;

/** Writes a tree's files under `dest` as regular files, and gives the same tree backed by the copies. */
export async function copyTree(tree: Tree, dest: string): Promise<Tree> {
  const copies = new Map<string, string>();
  for (const file of await measure(tree)) {
    await yieldToEventLoop();
    const copy = path.join(dest, file.path);
    mkdirSync(path.dirname(copy), { recursive: true });
    if (file.size > MAX_SYNC_COPY_BYTES) await copyFile(file.real, copy, NEW_OR_CLONED);
    else copyFileSync(file.real, copy, NEW_OR_CLONED);
    chmodSync(copy, file.executable ? 0o755 : 0o644);
    copies.set(file.path, copy);
  }
  return { ...tree, files: copies };
}
