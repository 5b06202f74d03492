import { constants } from 'node:fs';
import { copyFile, mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { temporaryPath } from '@farero/base';
import { gitFoldersOf } from '../../git/git-folders.ts';
import type { Git } from '../../git/git.ts';
import { readObjects } from '../../git/objects.ts';
import { sizesOf } from '../../git/trees.ts';
import { hashFile } from '../../hash-file.ts';
import { futurePathOf, realPathOf, statsOf } from '../../paths.ts';
import type { OpenClone } from '../open-clone.ts';

export interface Pointer {
  oid: string;
  size: number;
}

const MAX_POINTER_BYTES = 1024;
const POINTER = /^version https:\/\/git-lfs\S+\n(?:ext-.*\n)*oid sha256:([\da-f]{64})\nsize (\d+)\n$/;

/** Those of the blobs that are pointers of Git LFS, by id. */
export async function readPointers(git: Git, ids: string[]): Promise<Map<string, Pointer>> {
  const sized = [...(await sizesOf(git, ids))].map(([id, size]) => ({ id, size }));
  const small = sized.filter(({ size }) => size < MAX_POINTER_BYTES);
  const pointers = new Map<string, Pointer>();
  for await (const [{ id }, content] of readObjects(git, small)) {
    const [, oid, size] = POINTER.exec(content.toString('latin1')) ?? [];
    if (oid !== undefined) pointers.set(id, { oid, size: Number(size) });
  }
  return pointers;
}

/** The folder in which the person's Git LFS keeps `objects`. */
export function lfsStorageOf({ repository, settings }: Pick<OpenClone, 'repository' | 'settings'>): string {
  const named = settings.findLast(({ key }) => key === 'lfs.storage')?.value || 'lfs';
  // People move a large store to another disk, and leave a link.
  return futurePathOf(resolve(gitFoldersOf(repository.cwd)?.common ?? '', named));
}

export function lfsObjectIn(storage: string, { oid }: Pointer): string {
  return join(storage, 'objects', oid.slice(0, 2), oid.slice(2, 4), oid);
}

export function hasLfsObject(storage: string, pointer: Pointer): boolean {
  return statsOf(lfsObjectIn(storage, pointer))?.size === pointer.size;
}

/** The folders, besides the person's own, in which Git LFS may have put the content of a clone's files. */
export function lfsSourcesOf({ temporary, startLfs, gitDirs }: OpenClone): string[] {
  return [join(temporary, 'lfs'), startLfs, ...gitDirs.map((folder) => join(folder, 'lfs'))];
}

/** The files in `storages` that may hold a pointer's content. An agent could have put a link or a pipe there. */
export function findLfsObjects(pointer: Pointer, storages: string[]): string[] {
  return storages
    .filter((storage) => hasLfsObject(storage, pointer))
    .map((storage) => lfsObjectIn(storage, pointer))
    .filter((file) => realPathOf(file) === file && statsOf(file)?.isFile());
}

/** Copies an object from the first of `sources` that has its true content. Says whether `storage` has it now. */
export async function copyLfsObject(pointer: Pointer, sources: string[], storage: string): Promise<boolean> {
  if (hasLfsObject(storage, pointer)) return true;
  const [target, draft] = [lfsObjectIn(storage, pointer), temporaryPath(join(storage, 'tmp/farero-'))];
  for (const file of findLfsObjects(pointer, sources)) {
    await mkdir(dirname(draft), { recursive: true });
    try {
      await copyFile(file, draft, constants.COPYFILE_FICLONE);
      if ((await hashFile(draft)) !== pointer.oid) continue;
      await mkdir(dirname(target), { recursive: true });
      await rename(draft, target);
      return true;
    } finally {
      await rm(draft, { force: true });
    }
  }
  return false;
}
