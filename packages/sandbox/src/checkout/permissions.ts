import { chmodSync, constants, type Stats } from 'node:fs';
import { isAccessible } from '../paths.ts';
import { isInside, onDisk } from '../raw-paths.ts';
import { PERMISSIONS } from './entries.ts';

export function isReadable(top: string, path: string, stats: Stats): boolean {
  const mode = constants.R_OK | (stats.isDirectory() ? constants.X_OK : 0);
  return stats.isSymbolicLink() || isAccessible(onDisk(top, path), mode);
}

/** Runs `work`, and then restores every mode that it has had granted below `top`. */
export async function withTemporaryAccess<Result>(
  top: string,
  work: (permissions: TemporaryAccess) => Result | Promise<Result>,
): Promise<Result> {
  const permissions = new TemporaryAccess(top);
  try {
    return await work(permissions);
  } finally {
    permissions.restore();
  }
}

/** A writer may remove the owner's permissions from a file. This grants them until `restore` is called. */
export class TemporaryAccess {
  readonly #top: string;
  readonly #realModes = new Map<string, number>();

  constructor(top: string) {
    this.#top = top;
  }

  /** Makes a file readable, or a folder usable, if it is the person's. */
  grant(path: string, stats: Stats): void {
    const needed = stats.isDirectory() ? 0o700 : stats.isFile() ? 0o400 : 0;
    if ((stats.mode & needed) === needed || stats.uid !== process.getuid?.() || stats.uid === 0) return;
    this.#realModes.set(path, stats.mode);
    chmodSync(onDisk(this.#top, path), (stats.mode & PERMISSIONS) | needed);
  }

  /** For a path that is about to be replaced, or given another mode. */
  forget(path: string): void {
    this.#realModes.delete(path);
  }

  /** For a folder that is about to be renamed. */
  forgetAllIn(folder: string): void {
    for (const path of this.#realModes.keys()) if (isInside(folder, path)) this.forget(path);
  }

  /** Deepest first, while the folders above can still be entered. */
  restore(): void {
    for (const [path, mode] of [...this.#realModes].sort(([one], [other]) => other.length - one.length))
      chmodSync(onDisk(this.#top, path), mode & PERMISSIONS);
    this.#realModes.clear();
  }
}
