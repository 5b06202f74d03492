import { join, relative } from 'node:path';
import { copyPaths } from '../clone/copy-files.ts';
import { ancestorsOf, realPathOf, statsOf } from '../paths.ts';
import { hasMounts } from '../platform.ts';
import { toRaw, toText } from '../raw-paths.ts';
import { exclusionTest, QUICK_TO_COPY, sizeWithin, walkFiles, type Size } from '../walk-files.ts';
import { toolFolderAt, type ToolFolder } from '../workspace/tool-folders.ts';

/** macOS has no mounts, but its file system clones a large file without reading it. */
const maxFileBytes = (): number => (hasMounts() ? 256 * 1024 * 1024 : Infinity);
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
  takes(path: string, isFolder: boolean): boolean {
    if (this.#excluded.has(path) || this.#isLeftOut(path)) return false;
    return !isFolder || path === this.#top || toolFolderAt(path) === undefined || this.#takesFolder(path);
  }

  takesIgnored(path: string, isFolder: boolean): boolean {
    return !this.#isLeftOut(path) && (!isFolder || this.#takesFolder(path));
  }

  /** Whether a copy of a folder that is no repository would be within `limit`. */
  isWithin(limit: Size): boolean {
    const skip = (path: string, isFolder: boolean): boolean =>
      !this.takes(path, isFolder) || (!isFolder && (statsOf(path)?.size ?? 0) > maxFileBytes());
    return sizeWithin(walkFiles(this.#top, skip), limit) !== undefined;
  }

  /** Copies raw paths, but attaches a file that is too large or cannot be read, such as one that a container left. */
  async copy(source: string, dest: string, paths: string[]): Promise<void> {
    for (const path of await copyPaths(source, dest, paths, maxFileBytes())) {
      // A mount can only be named by a text.
      if (toRaw(toText(path)) === path) this.#attach(join(source, toText(path)), { isFile: true });
      else await copyPaths(source, dest, [path], Infinity);
    }
  }

  #isLeftOut(path: string): boolean {
    return this.#isHidden(path) || this.#attached.has(path) || isPrivateToGit(path);
  }

  #takesFolder(folder: string): boolean {
    if (this.#fitsBudget(folder)) return true;
    this.#attach(folder, { isFile: false, kind: toolFolderAt(folder) });
    return false;
  }

  #attach(path: string, how: Omit<Attachment, 'path'>): void {
    // What lies behind a link is not the workspace's.
    if (realPathOf(path) === path) this.#attached.set(path, { path: relative(this.#top, path), ...how });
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
  return /\/\.git\/(?!(HEAD|index|objects|refs|packed-refs|shallow)$)[^/]+$/.test(path);
}
