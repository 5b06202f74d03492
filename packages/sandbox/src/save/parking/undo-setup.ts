// `--setup` runs again in a clone that holds an agent's work. What it then does to files that git does not ignore would
// pass for that work, so it is taken back.
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '@farero/base';
import { diffTrees, NO_FILE } from '../../git/trees.ts';
import { keepTouching, lastTimeAtWork } from '../../heartbeat.ts';
import { statsInTree } from '../../raw-paths.ts';
import type { PrivateClone } from '../../workspace/workspace.ts';
import { withClone, type WorkOptions } from '../open-clone.ts';
import { readFiles } from '../read-files.ts';
import type { ReadOptions } from '../read-work.ts';
import { listStoredFiles, removeFiles, restoreFiles, type StoredFile } from './restore-files.ts';

type Options = WorkOptions & ReadOptions & { keepIn: string };

/** Stored while `--setup` runs. Its file is also the heartbeat. */
interface BeforeSetup {
  tree: string;
  files: StoredFile[];
}

export async function undoingSetup(
  clone: PrivateClone,
  options: Options,
  setUp: () => Promise<void>,
): Promise<void> {
  const before = await withClone(clone, options, async (open): Promise<BeforeSetup> => {
    const { tree, stored } = await readFiles(open, options);
    return { tree, files: await listStoredFiles(open, stored, tree) };
  });
  await replaceFile(fileOf(options), JSON.stringify(before), 0o600);
  const stopHeartbeat = keepTouching(() => fileOf(options));
  try {
    await setUp();
  } finally {
    stopHeartbeat();
    await undo(clone, options, before, Infinity);
  }
}

/** Undoes a `--setup` during which the engine died. A file that was written later is the person's, and stays. */
export async function undoCutSetup(clone: PrivateClone, options: Options): Promise<void> {
  const until = lastTimeAtWork(fileOf(options));
  if (until === undefined) return;
  await undo(clone, options, JSON.parse(await readFile(fileOf(options), 'utf8')) as BeforeSetup, until);
}

async function undo(
  clone: PrivateClone,
  options: Options,
  { tree, files }: BeforeSetup,
  until: number,
): Promise<void> {
  await withClone(clone, options, async (open) => {
    const { git } = open;
    const now = await readFiles(open, options);
    const changes = await diffTrees(git, tree, now.tree);
    for (const path of changes.keys())
      if ((statsInTree(git, path)?.ctimeMs ?? 0) > until) changes.delete(path);
    await removeFiles(
      git,
      [...changes].flatMap(([path, { before }]) => (before === NO_FILE ? path : [])),
    );
    await restoreFiles(
      open,
      now.stored.filters,
      files.filter(({ path }) => changes.has(path)),
    );
  });
  await rm(fileOf(options));
}

function fileOf({ keepIn }: Options): string {
  return join(keepIn, 'before-setup.json');
}
