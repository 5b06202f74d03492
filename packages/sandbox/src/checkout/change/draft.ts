import { memoize } from '@farero/base';
import { childrenOf, foldCase, onDisk, parentOf, statsAt } from '../../raw-paths.ts';
import type { CheckoutStore } from '../blobs.ts';
import { inWriteOrder, isFileChange, isSameEntry, kindOf, type Change, type Entry } from '../entries.ts';
import type { TemporaryAccess } from '../permissions.ts';
import { mergeEntry } from './merge-entries.ts';

/** A checkout with changes made in memory. It writes nothing there, and reads nothing through a link. */
export class Draft {
  readonly #store: CheckoutStore;
  readonly #permissions: TemporaryAccess;
  /** Each loaded path: `before` is on disk, and `after` is in the draft. */
  readonly #paths = new Map<string, Change>();
  readonly #byFoldedName = new Map<string, Change>();
  readonly #children = new Map<string, string[]>();

  constructor(store: CheckoutStore, permissions: TemporaryAccess) {
    this.#store = store;
    this.#permissions = permissions;
  }

  /** The changes that would make the checkout match the draft. */
  get changes(): Change[] {
    return [...this.#paths.values()].filter(({ before, after }) => !isSameEntry(before, after));
  }

  async entryAt(path: string): Promise<Entry | undefined> {
    return (await this.#load(path)).after;
  }

  /** Merges each change with what is there, three-way. Gives those that conflict. */
  async merge(changes: Change[], label?: string): Promise<Change[]> {
    const conflicts: Change[] = [];
    for (const change of inWriteOrder(changes)) {
      const place = await this.#load(change.path);
      const { entry, conflict } = await mergeEntry(this.#store, place.after, change, label);
      const isPlaced = await this.#place(place, entry);
      if (change.ignored) place.ignored = true;
      // A folder that has been filled or removed since is no conflict.
      if ((conflict || !isPlaced) && isFileChange(change)) conflicts.push(change);
    }
    return conflicts;
  }

  /** False if something is in the way. */
  async #place(place: Change, entry: Entry | undefined): Promise<boolean> {
    if (isSameEntry(place.after, entry)) return true;
    if (kindOf(place.after) === 'folder' && kindOf(entry) !== 'folder' && !this.#isEmpty(place)) return false;
    if (entry !== undefined && !(await this.#makeFolder(parentOf(place.path)))) return false;
    place.after = entry;
    return true;
  }

  async #makeFolder(path: string): Promise<boolean> {
    if (path === '') return true;
    const place = await this.#load(path);
    if (place.after !== undefined) return kindOf(place.after) === 'folder';
    if (!(await this.#makeFolder(parentOf(path)))) return false;
    const model = kindOf(place.before) === 'folder' ? place.before : statsAt(this.#store.git.cwd, '');
    place.after = model && { mode: model.mode };
    return true;
  }

  #isEmpty({ path, before }: Change): boolean {
    const onDiskNow = kindOf(before) === 'folder' ? childrenOf(this.#store.git.cwd, path) : [];
    return [...onDiskNow, ...(this.#children.get(path) ?? [])].every(
      (child) => this.#paths.has(child) && this.#paths.get(child)?.after === undefined,
    );
  }

  /** Where case is ignored, a file that the draft has removed is still found on disk under another spelling. */
  #isRemovedInOtherCase(path: string): boolean {
    const twin = this.#byFoldedName.get(foldCase(path));
    if (twin === undefined || twin.after !== undefined) return false;
    const isListed = (one: string): boolean => childrenOf(this.#store.git.cwd, parentOf(one)).includes(one);
    return !(isListed(path) && isListed(twin.path));
  }

  async #load(path: string): Promise<Change> {
    const known = this.#paths.get(path);
    if (known) return known;
    const { git, blobs } = this.#store;
    const parent = parentOf(path);
    const isReachable = parent === '' || kindOf((await this.#load(parent)).before) === 'folder';
    const stats = isReachable && !this.#isRemovedInOtherCase(path) ? statsAt(git.cwd, path) : undefined;
    if (stats) this.#permissions.grant(path, stats);
    const entry = stats && (await blobs.addEntry(onDisk(git.cwd, path), stats));
    const place = { path, before: entry, after: entry };
    this.#paths.set(path, place);
    if (stats) this.#byFoldedName.set(foldCase(path), place);
    memoize(this.#children, parent, () => []).push(path);
    return place;
  }
}
