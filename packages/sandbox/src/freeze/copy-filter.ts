import { constants, type Stats } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { ancestorsOf, isAccessible, realPathOf, statsOf } from '../paths.ts';
import { hasMounts } from '../platform.ts';
import { exclusionTest, QUICK_TO_COPY, sizeWithin, walkFiles, type Size } from '../walk-files.ts';
import { toolFolderAt, type ToolFolder } from './ignored-files.ts';

const MAX_FILE_BYTES = 256 * 1024 * 1024;
/** For all the ignored folders of a workspace together. */
const BUDGET: Size = { files: 20_000, bytes: 512 * 1024 * 1024 };
/** A folder this small is copied even over the budget, since a mount would cost more. */
const TINY: Size = { files: 100, bytes: 1024 * 1024 };

/** A file or folder that is shown from the workspace, since it is too large to copy or cannot be read. */
export interface Attachment {
  /** From the top of the workspace. */
  path: string;
  isFile: boolean;
  /** Without a kind, it is shown read-only. */
  kind?: ToolFolder;
}

/** Decides which files a frozen copy takes. Those that have to be mounted instead are collected in `attached`. */
export class CopyFilter {
  readonly #top: string;
  readonly #isHidden: (path: string) => boolean;
  readonly #excluded: Set<string>;
  readonly #attached = new Map<string, Attachment>();
  /** Folders that were measured, and are copied whole. */
  readonly #whole = new Set<string>();
  #budget = BUDGET;

  /** `excluded` are relative to `top`. */
  constructor(top: string, hidden: string[], excluded: string[]) {
    this.#top = top;
    this.#isHidden = exclusionTest(top, hidden);
    this.#excluded = new Set(excluded.map((path) => join(top, path)));
  }

  get attached(): Attachment[] {
    return [...this.#attached.values()];
  }

  /** For a path that git does not ignore, or any in a folder that is no repository. */
  takes(path: string): boolean {
    return !this.#excluded.has(path) && this.#decide(path, () => toolFolderAt(path) !== undefined);
  }

  takesIgnored(path: string): boolean {
    return this.#decide(path, () => true);
  }

  #decide(path: string, mayAttachFolder: () => boolean): boolean {
    if (this.#isHidden(path) || this.#attached.has(path) || isPrivateToGit(path)) return false;
    const stats = statsOf(path);
    if (stats === undefined || path === this.#top) return true;
    const isFolder = stats.isDirectory();
    if (isFolder ? !mayAttachFolder() || this.#fitsBudget(path) : canCopy(path, stats)) return true;
    // Git still lists the files of a folder that a link has replaced, and they are not the workspace's.
    if (realPathOf(path) === path) {
      const kind = isFolder ? toolFolderAt(path) : undefined;
      this.#attached.set(path, { path: relative(this.#top, path), isFile: !isFolder, kind });
    }
    return false;
  }

  /** Whether the budget has room for a folder, which is then counted. */
  #fitsBudget(folder: string): boolean {
    if ([folder, ...ancestorsOf(folder)].some((path) => this.#whole.has(path))) return true;
    const limit = (part: keyof Size): number =>
      Math.max(TINY[part], Math.min(QUICK_TO_COPY[part], this.#budget[part]));
    const size = sizeWithin(walkFiles(folder), { files: limit('files'), bytes: limit('bytes') });
    if (size === undefined) return false;
    this.#budget = { files: this.#budget.files - size.files, bytes: this.#budget.bytes - size.bytes };
    this.#whole.add(folder);
    return true;
  }
}

/** A folder that is no repository may hold some. Their history is copied, and their settings, hooks and logs are not. */
function isPrivateToGit(path: string): boolean {
  return (
    basename(dirname(path)) === '.git' &&
    !/^(HEAD|index|objects|refs|packed-refs|shallow)$/.test(basename(path))
  );
}

function canCopy(path: string, stats: Stats): boolean {
  if (!stats.isFile()) return true;
  // macOS has no mounts, but its file system clones a large file without reading it.
  if (stats.size > MAX_FILE_BYTES && hasMounts()) return false;
  // A container may have left a file of root's in the checkout.
  return isAccessible(path, constants.R_OK);
}
