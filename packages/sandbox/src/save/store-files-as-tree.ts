import type { PrivateClone } from '../workspace/workspace.ts';
import { withClone, type WorkOptions } from './open-clone.ts';
import { readFiles } from './read-files.ts';
import type { Start } from './start.ts';

/** Stores a clone's files as a tree in its own repository, and gives the id. No ref, index or file changes. */
export function storeFilesAsTree(
  clone: PrivateClone,
  { start, onWorker, ...options }: WorkOptions & { start: Start; onWorker?: boolean },
): Promise<string> {
  return withClone(
    clone,
    { ...options, writes: 'git' },
    async (open) => (await readFiles(open, { start, onWorker })).tree,
  );
}
