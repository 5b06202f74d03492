import { join } from 'node:path';
import { groupBy } from '@farero/base';
import { idOf, isRegular, listTree, modeOf, type Entries } from '../../git/trees.ts';
import { hashFile } from '../../hash-file.ts';
import { fileAt, onDisk, statsInTree, toRaw } from '../../raw-paths.ts';
import { contentIdOf } from '../../snapshot/fingerprint.ts';
import type { OpenClone } from '../open-clone.ts';
import type { Start } from '../start.ts';
import { encrypts, FilterFailure, Filters, LFS } from './filters.ts';
import { copyLfsObject, lfsSourcesOf, lfsStorageOf, readPointers } from './lfs-objects.ts';

export interface StoreOptions {
  /** Absent while `markStart` is at work. */
  start?: Start;
  /** Treats every filter as one that cannot run. */
  onWorker?: boolean;
}

/** Turns files and blobs into what the person's git would store: a pointer of Git LFS, or git-crypt's cipher text. */
export class StoredForm {
  readonly filters: Filters;
  /** Why a path could not be stored. */
  readonly failures = new Map<string, string>();
  /** By path, the content that could not be stored, as it came. */
  readonly refused: Entries = new Map();
  /** The ids that the encrypted files have, or had at the start, as plain text and as cipher text. */
  readonly secrets: Set<string>;
  readonly #clone: OpenClone;
  readonly #start: string | undefined;
  readonly #names = new Map<string, string | undefined>();
  /** By filter and id, the id of the stored form. */
  readonly #stored = new Map<string, string>();
  /** The path of each pointer that `storeEntry` has given, by id. */
  readonly #pointers = new Map<string, string>();
  #committed: Promise<Map<string, [path: string, entry: string][]>> | undefined;

  static async open(clone: OpenClone, { start, onWorker = false }: StoreOptions): Promise<StoredForm> {
    // An uncommitted file's content is needed later, if an agent changes that file.
    const storage = start === undefined ? clone.startLfs : join(clone.temporary, 'lfs');
    return new StoredForm(clone, await Filters.open(clone, storage, onWorker), start);
  }

  private constructor(clone: OpenClone, filters: Filters, start: Start | undefined) {
    this.#clone = clone;
    this.filters = filters;
    this.#start = start?.commit;
    this.secrets = new Set(start?.secrets);
  }

  /** Finds the filters of `paths`. A file that was encrypted at the start stays so, whatever its attributes say now. */
  async loadFilters(paths: Iterable<string>): Promise<void> {
    const fresh = [...new Set(paths)].filter((path) => !this.#names.has(path));
    const [now, atStart] = await Promise.all([
      this.filters.namesOf(fresh),
      this.#start === undefined ? undefined : this.filters.namesOf(fresh, this.#start),
    ]);
    for (const path of fresh) {
      const first = atStart?.get(path);
      this.#names.set(path, first === undefined || first === LFS ? now.get(path) : first);
    }
  }

  /** Call `loadFilters` on the path first. */
  filterOf(path: string): string | undefined {
    return this.#names.get(path);
  }

  /** Stores filtered files of the work tree. One that is missing from the result is in `failures`. */
  async storeFiles(paths: string[], index: Entries): Promise<Entries> {
    const { git } = this.#clone;
    const secret = paths.filter((path) => encrypts(this.filterOf(path)) && statsInTree(git, path)?.size);
    for (const path of secret) {
      const stats = statsInTree(git, path);
      const id = stats ? await contentIdOf(fileAt(git, path), stats, this.#clone.format) : undefined;
      if (id !== undefined) this.secrets.add(id);
    }
    const ids = await this.#unchangedLargeFiles(paths, index);
    const unstored = paths.filter((path) => !ids.has(path));
    for (const [name, own] of groupBy(unstored, (path) => this.filterOf(path))) {
      const files = own.map((path) => `${toRaw(git.cwd)}/${path}`);
      const stored = await this.filters.store(files, name).catch(asFailure);
      // Where the filter cannot run, the files are checked out in their stored form, and may have been moved.
      const found = stored instanceof FilterFailure ? await this.filters.store(files) : stored;
      for (const [at, path] of own.entries()) {
        const id = found[at] ?? '';
        if (stored instanceof FilterFailure && !(await this.#isCommitted(id)))
          this.#refuse(path, `100644 ${id}`, stored.message);
        else ids.set(path, id);
      }
    }
    for (const id of secret.flatMap((path) => ids.get(path) ?? [])) this.secrets.add(id);
    const entries: Entries = new Map();
    for (const [path, id] of ids) {
      this.#stored.set(`${this.filterOf(path) ?? ''} ${id}`, id);
      entries.set(path, `${(statsInTree(git, path)?.mode ?? 0) & 0o100 ? '100755' : '100644'} ${id}`);
    }
    return entries;
  }

  /**
   * Every entry that leaves the clone passes here, since an agent can commit with filters off. Undefined on failure.
   */
  async storeEntry(path: string, entry: string): Promise<string | undefined> {
    const name = this.filterOf(path);
    // At a path that is not encrypted, plain text would leak, and cipher text would never be decrypted.
    if (
      name === undefined &&
      this.secrets.has(idOf(entry)) &&
      !(await this.#isCommittedAsPlain(idOf(entry)))
    ) {
      this.#refuse(path, entry, 'An encrypted file was copied to a path that is not encrypted.');
      return undefined;
    }
    if (name === undefined || !isRegular(entry)) return entry;
    const key = `${name} ${idOf(entry)}`;
    const id = this.#stored.get(key) ?? (await this.#storeBlob(idOf(entry), name).catch(asFailure));
    if (id instanceof FilterFailure) {
      this.#refuse(path, entry, id.message);
      return undefined;
    }
    this.#stored.set(key, id).set(`${name} ${id}`, id);
    if (name === LFS) this.#pointers.set(id, path);
    return `${modeOf(entry)} ${id}`;
  }

  /** Gives the person's Git LFS the content of the pointers that `storeEntry` has given. */
  async sendLargeFiles(): Promise<void> {
    const { git } = this.#clone;
    const sources = lfsSourcesOf(this.#clone);
    for (const [id, pointer] of await readPointers(git, [...this.#pointers.keys()])) {
      const isThere = await copyLfsObject(pointer, sources, lfsStorageOf(this.#clone));
      if (!isThere && !(await this.#isCommitted(id)))
        this.failures.set(this.#pointers.get(id) ?? '', 'The content for Git LFS is missing or damaged.');
    }
  }

  #refuse(path: string, entry: string, reason: string): void {
    this.failures.set(path, reason);
    this.refused.set(path, entry);
  }

  async #storeBlob(id: string, name: string): Promise<string> {
    if (await this.#isCommitted(id)) return id;
    const clean = async (files: string[]): Promise<string> =>
      (await this.filters.store(files, name))[0] ?? '';
    // Git LFS passes a pointer through, but git-crypt would encrypt its own cipher text again.
    const smudged = name === LFS ? undefined : await this.filters.export([id], name).catch(asFailure);
    if (Array.isArray(smudged) && (await clean(smudged)) === id) return id;
    return clean(await this.filters.export([id]));
  }

  /** Finds the LFS files that match the index, since running the filter would copy each of them. */
  async #unchangedLargeFiles(paths: string[], index: Entries): Promise<Map<string, string>> {
    const { git } = this.#clone;
    const large = paths.filter((path) => this.filterOf(path) === LFS && index.has(path));
    const indexed = large.map((path): [string, string] => [path, idOf(index.get(path) ?? '')]);
    const pointers = await readPointers(git, [...new Map(indexed).values()]);
    const unchanged = new Map<string, string>();
    for (const [path, id] of indexed) {
      const pointer = pointers.get(id);
      if (pointer === undefined || pointer.size !== statsInTree(git, path)?.size) continue;
      // The content of an agent's own pointer may be in no store.
      if ((await this.#isCommitted(id)) && pointer.oid === (await hashFile(onDisk(git.cwd, path))))
        unchanged.set(path, id);
    }
    return unchanged;
  }

  async #isCommitted(id: string): Promise<boolean> {
    return (await this.#committedPathsOf(id)).length > 0;
  }

  async #isCommittedAsPlain(id: string): Promise<boolean> {
    const paths = await this.#committedPathsOf(id);
    await this.loadFilters(paths);
    return paths.some((path) => !encrypts(this.filterOf(path)));
  }

  /** Where the person's commit has this blob. */
  async #committedPathsOf(id: string): Promise<string[]> {
    const { git, commit } = this.#clone;
    if (commit === undefined) return [];
    this.#committed ??= listTree(git, commit).then((files) => groupBy(files, ([, entry]) => idOf(entry)));
    return (await this.#committed).get(id)?.map(([path]) => path) ?? [];
  }
}

export function asFailure(error: unknown): FilterFailure {
  if (error instanceof FilterFailure) return error;
  throw error;
}
