// Parking frees the space of a clone that nobody works in. Only what can be put back is removed. Its `.git` stays,
// since other clones may borrow objects from it.
import { constants } from 'node:fs';
import { chmod, copyFile, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { PrivateClone } from '../clone/private-clone.ts';
import type { Git } from '../git/git.ts';
import { statsOf } from '../paths.ts';
import { removeFolder } from '../seal/scratch.ts';
import { walkFiles } from '../workspace/walk.ts';
import { LFS } from './filters.ts';
import { listIgnoredRaw, walkIgnored } from './ignored-work.ts';
import { hasLfsObject, lfsObjectIn, lfsStorageOf, readPointers } from './lfs-objects.ts';
import { rootOf, withClone, type OpenClone, type WorkOptions } from './open-clone.ts';
import { onDisk, statsAt, toRaw } from '../raw-files.ts';
import { withFoldersAbove } from './raw-paths.ts';
import { readFiles } from './read-files.ts';
import type { ReadOptions } from './read-work.ts';
import { StoredForm } from './stored-form.ts';
import { diffTrees, idOf, isRegular, listTree, NO_FILE, sizesOf, type Entries } from './trees.ts';

export interface ParkOptions extends WorkOptions, ReadOptions {
  /** Holds the content of the files that no commit has, until they are back. */
  keepIn: string;
}

/** Plain JSON. */
export interface Parked {
  /** The clone's files. */
  tree: string;
  /** Whether folders that tools rebuild were removed. */
  needsSetup: boolean;
  /** By the file system's clock, in milliseconds. */
  time: number;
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
    const { tree, stored } = await readFiles(open, options);
    const files = await findRestorable(open, stored, await listTree(git, tree));
    const included = new Set(open.included.map(toRaw).flatMap(withFoldersAbove));
    const { rebuilt } = walkIgnored(git, await listIgnoredRaw(git));
    const folders = [...rebuilt].filter((folder) => !included.has(toRaw(relative(git.cwd, folder))));
    const list = join(open.temporary, LIST);
    await writeFile(list, JSON.stringify([...files]), { flush: true });
    await remember({ tree, needsSetup: folders.length > 0, time: statsOf(list)?.ctimeMs ?? 0 });
    await removeFiles(git, [...files.keys()]);
    for (const folder of folders) await removeFolder(folder);
  });
}

/** Puts the files back, and calls `setUp` if folders have to be rebuilt. It may be repeated after a crash. */
export async function unparkClone(
  clone: PrivateClone,
  options: ParkOptions & { parked: Parked },
  setUp?: () => Promise<void>,
): Promise<void> {
  const { start, parked } = options;
  const writing = { ...options, writes: 'files' } as const;
  await withClone(clone, writing, async (open) => {
    const removed = JSON.parse(await readFile(join(open.temporary, LIST), 'utf8')) as [string, string][];
    const stored = await StoredForm.open(open, { start, withoutFilters: options.onWorker });
    await restoreFiles(open, stored, new Map(removed));
  });
  if (setUp === undefined || !parked.needsSetup) return;
  await setUp();
  // What it has changed again would pass for the agent's work.
  await withClone(clone, writing, async (open) => {
    const { tree, stored } = await readFiles(open, options);
    const changes = [...(await diffTrees(open.git, parked.tree, tree))];
    await removeFiles(
      open.git,
      changes.flatMap(([path, { before }]) => (before === NO_FILE ? path : [])),
    );
    const changed = changes.filter(([, { before }]) => before !== NO_FILE);
    await restoreFiles(open, stored, new Map(changed.map(([path, { before }]) => [path, before])));
  });
}

/** The files that someone has written in a parked clone. */
export function findWrittenSince(clone: PrivateClone, { time }: Parked): string[] {
  const root = rootOf(clone);
  return [...walkFiles(root, (path) => path.endsWith('/.git'))]
    .filter((file) => (statsOf(file)?.ctimeMs ?? 0) > time)
    .map((file) => relative(root, file));
}

/** The files that git, or the person's Git LFS, holds byte for byte. */
async function findRestorable(clone: OpenClone, stored: StoredForm, all: Entries): Promise<Entries> {
  const { git } = clone;
  const files = [...all].filter(([, entry]) => isRegular(entry));
  await stored.learn(files.map(([path]) => path));
  const idsWith = (name: string | undefined): string[] =>
    files.filter(([path]) => stored.filterOf(path) === name).map(([, entry]) => idOf(entry));
  const [sizes, pointers] = [await sizesOf(git, idsWith(undefined)), await readPointers(git, idsWith(LFS))];
  const storage = lfsStorageOf(clone);
  const isShared = ((statsOf(git.cwd)?.mode ?? 0) & 0o077) !== 0;
  return new Map(
    files.filter(([path, entry]) => {
      const [stats, pointer] = [statsAt(git.cwd, path), pointers.get(idOf(entry))];
      // Git would bring a private file back readable by all.
      if (!stats?.isFile() || (isShared && (stats.mode & 0o077) === 0)) return false;
      // Converted line endings show in the size.
      if (stored.filterOf(path) === undefined) return stats.size === sizes.get(idOf(entry));
      return stored.filterOf(path) === LFS && pointer?.size === stats.size && hasLfsObject(storage, pointer);
    }),
  );
}

async function removeFiles(git: Git, paths: string[]): Promise<void> {
  const folders = new Set(paths.flatMap((path) => withFoldersAbove(path).slice(1)));
  // An index that an agent wrote may list a file below a link.
  const links = new Set([...folders].filter((folder) => statsAt(git.cwd, folder)?.isSymbolicLink()));
  const isInside = (path: string): boolean => !withFoldersAbove(path).some((above) => links.has(above));
  for (const path of paths.filter(isInside)) await rm(onDisk(git.cwd, path), { force: true });
  for (const folder of [...folders].filter(isInside).sort().reverse())
    await rmdir(onDisk(git.cwd, folder)).catch(() => undefined);
}

async function restoreFiles(clone: OpenClone, stored: StoredForm, files: Entries): Promise<void> {
  const { git, temporary } = clone;
  await stored.learn(files.keys());
  for (const name of new Set([...files.keys()].map((path) => stored.filterOf(path)))) {
    const own = new Map([...files].filter(([path]) => stored.filterOf(path) === name));
    await stored.filters.checkOut(own, git.cwd, name === LFS ? undefined : name);
    if (name !== LFS) continue;
    const pointers = await readPointers(git, [...own.values()].map(idOf));
    for (const [path, entry] of own) {
      const pointer = pointers.get(idOf(entry));
      const storages = [lfsStorageOf(clone), join(temporary, 'lfs'), clone.startLfs];
      const storage = pointer && storages.find((one) => hasLfsObject(one, pointer));
      const mode = statsAt(git.cwd, path)?.mode;
      if (!pointer || !storage || !isRegular(entry) || mode === undefined) continue;
      await copyFile(lfsObjectIn(storage, pointer), onDisk(git.cwd, path), constants.COPYFILE_FICLONE);
      await chmod(onDisk(git.cwd, path), mode);
    }
  }
}
