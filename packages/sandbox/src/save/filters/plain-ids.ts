// A file has another id under each filter. Its plain id, which it would have under none, tells a copy wherever it lies.
import { groupBy } from '@farero/base';
import { idOf, isRegular } from '../../git/trees.ts';
import { blobIdOf } from '../../hash-file.ts';
import { onDisk, statsAt, statsInTree, toRaw } from '../../raw-paths.ts';
import type { OpenClone } from '../open-clone.ts';
import type { CloneFiles } from '../read-files.ts';
import { FilterFailure, LFS } from './filters.ts';
import { findLfsObjects, lfsSourcesOf, lfsStorageOf, readPointers } from './lfs-objects.ts';
import { asFailure, type StoredForm } from './stored-form.ts';

/** The plain id of a file of the work tree. Undefined if it is empty, or no file. */
export async function plainIdAt({ git, format }: OpenClone, path: string): Promise<string | undefined> {
  const stats = statsInTree(git, path);
  return stats?.isFile() && stats.size > 0 ? blobIdOf(onDisk(git.cwd, path), stats, format) : undefined;
}

/** By the id of each of `files` that has a filter, its plain id. Call `loadFilters` on their paths first. */
export async function readPlainIds(
  clone: OpenClone,
  { stored, filtered }: CloneFiles,
  files: [path: string, entry: string][],
): Promise<Map<string, string>> {
  const plainIds = new Map<string, string>();
  // Not every filter can give a file back, so the work tree is asked first.
  for (const [path, entry] of files) {
    const id = filtered.get(path) === entry ? await plainIdAt(clone, path) : undefined;
    if (id !== undefined) plainIds.set(idOf(entry), id);
  }
  const others = files.filter(([, entry]) => isRegular(entry) && !plainIds.has(idOf(entry)));
  for (const [filter, own] of groupBy(others, ([path]) => stored.filterOf(path))) {
    if (filter === undefined) continue;
    const ids = [...new Set(own.map(([, entry]) => idOf(entry)))];
    for (const [id, file] of await findContents(clone, stored, ids, filter)) {
      const stats = statsAt('', file);
      if (stats) plainIds.set(id, await blobIdOf(onDisk('', file), stats, clone.format));
    }
  }
  return plainIds;
}

/** By id, the raw path of a file with the content that the filter gives for it, where there is one. */
async function findContents(
  clone: OpenClone,
  stored: StoredForm,
  ids: string[],
  filter: string,
): Promise<[id: string, file: string][]> {
  if (filter !== LFS) {
    const files = await stored.filters.export(ids, filter).catch(asFailure);
    return files instanceof FilterFailure ? [] : files.map((file, at) => [ids[at] ?? '', file]);
  }
  const storages = [...lfsSourcesOf(clone), lfsStorageOf(clone)];
  return [...(await readPointers(clone.git, ids))].flatMap(([id, pointer]) =>
    findLfsObjects(pointer, storages)
      .slice(0, 1)
      .map((file): [string, string] => [id, toRaw(file)]),
  );
}
