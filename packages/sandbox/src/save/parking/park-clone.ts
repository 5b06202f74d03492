// Parking frees the space of a clone that nobody works in. Only what can be put back is removed. Its `.git` stays,
// since other clones may borrow objects from it.
import { readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { removeClone } from '../../clone/remove-clone.ts';
import { listIgnored } from '../../git/list-files.ts';
import { idOf, isRegular, sizesOf } from '../../git/trees.ts';
import { statsOf } from '../../paths.ts';
import { removeFolder } from '../../policy/scratch.ts';
import { statsReader, toRaw, withFoldersAbove } from '../../raw-paths.ts';
import { walkFiles } from '../../walk-files.ts';
import type { PrivateClone } from '../../workspace/workspace.ts';
import { LFS } from '../filters/filters.ts';
import { hasLfsObject, lfsStorageOf, readPointers } from '../filters/lfs-objects.ts';
import { StoredForm } from '../filters/stored-form.ts';
import { walkIgnored } from '../ignored-work.ts';
import { rootOf, withClone, type OpenClone, type WorkOptions } from '../open-clone.ts';
import { readFiles } from '../read-files.ts';
import type { ReadOptions } from '../read-work.ts';
import { readWorkTree } from '../work-tree.ts';
import { listStoredFiles, removeFiles, restoreFiles, type StoredFile } from './restore-files.ts';
import { undoCutSetup, undoingSetup } from './undo-setup.ts';

export interface ParkOptions extends WorkOptions, ReadOptions {
  /** Holds the content of the files that no commit has, until they are back. */
  keepIn: string;
}

export interface Parked {
  /** Whether folders that tools rebuild were removed. */
  needsSetup: boolean;
  /** By the file system's clock, in milliseconds. */
  time: number;
}

interface RemovedFile extends StoredFile {
  /** Its entry in the clone's index. */
  indexed?: string;
}

const LIST = 'removed.json';

/** Removes files once `remember` has resolved. From then on the clone must not be saved until it is unparked. */
export async function parkClone(
  clone: PrivateClone,
  options: ParkOptions,
  remember: (parked: Parked) => Promise<unknown>,
): Promise<void> {
  await removeFolder(options.keepIn);
  await withClone(clone, options, async (open) => {
    const { git } = open;
    const { tree, stored, workTree } = await readFiles(open, options);
    const files = await findRestorable(open, await listStoredFiles(open, stored, tree));
    const removed = files.map((file): RemovedFile => ({ ...file, indexed: workTree.index.get(file.path) }));
    const included = new Set(open.included.map(toRaw).flatMap(withFoldersAbove));
    const { rebuilt } = walkIgnored(git, await listIgnored(git, 'latin1'));
    const folders = [...rebuilt].filter((folder) => !included.has(toRaw(relative(git.cwd, folder))));
    const list = join(open.temporary, LIST);
    await writeFile(list, JSON.stringify(removed), { flush: true });
    await remember({ needsSetup: folders.length > 0, time: statsOf(list)?.ctimeMs ?? 0 });
    await removeFiles(
      git,
      files.map(({ path }) => path),
    );
    for (const folder of folders) await removeClone(folder);
  });
}

/**
 * Puts the files back, and calls `setUp` if folders have to be rebuilt. What someone has written in the parked clone
 * stays. It may be repeated after a crash.
 */
export async function unparkClone(
  clone: PrivateClone,
  options: ParkOptions & { parked: Parked },
  setUp?: () => Promise<void>,
): Promise<void> {
  await undoCutSetup(clone, options);
  await withClone(clone, options, async (open) => {
    const removed = JSON.parse(await readFile(join(open.temporary, LIST), 'utf8')) as RemovedFile[];
    const stored = await StoredForm.open(open, options);
    const { index, changed } = await readWorkTree(open);
    const statsIn = statsReader(open.git);
    // `git restore` in a parked clone brings back the index's version, which lacks the agent's uncommitted edits.
    const isFromIndex = ({ path, entry, indexed }: RemovedFile): boolean =>
      indexed !== undefined &&
      indexed !== entry &&
      indexed === index.get(path) &&
      !changed.has(path) &&
      statsIn(path)?.isFile() === true;
    const missing = removed.filter((file) => !statsIn(file.path) || isFromIndex(file));
    await restoreFiles(open, stored.filters, missing);
  });
  if (setUp !== undefined && options.parked.needsSetup) await undoingSetup(clone, options, setUp);
}

/** The files that someone has written in a parked clone. */
export function findWrittenSince(clone: PrivateClone, { time }: Parked): string[] {
  const root = rootOf(clone);
  return [...walkFiles(root, (path) => path.endsWith('/.git'))]
    .filter((file) => (statsOf(file)?.ctimeMs ?? 0) > time)
    .map((file) => relative(root, file));
}

/** The files that git, or the person's Git LFS, holds byte for byte. */
async function findRestorable(clone: OpenClone, all: StoredFile[]): Promise<StoredFile[]> {
  const { git } = clone;
  const files = all.filter(({ entry }) => isRegular(entry));
  const idsWith = (name: string | undefined): string[] =>
    files.filter(({ filter }) => filter === name).map(({ entry }) => idOf(entry));
  const [sizes, pointers] = [await sizesOf(git, idsWith(undefined)), await readPointers(git, idsWith(LFS))];
  const storage = lfsStorageOf(clone);
  const statsIn = statsReader(git);
  const isShared = ((statsOf(git.cwd)?.mode ?? 0) & 0o077) !== 0;
  return files.filter(({ path, entry, filter }) => {
    const [stats, pointer] = [statsIn(path), pointers.get(idOf(entry))];
    // Git would bring a private file back readable by all.
    if (!stats?.isFile() || (isShared && (stats.mode & 0o077) === 0)) return false;
    // Converted line endings show in the size.
    if (filter === undefined) return stats.size === sizes.get(idOf(entry));
    return filter === LFS && pointer?.size === stats.size && hasLfsObject(storage, pointer);
  });
}
