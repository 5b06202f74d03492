import { errorAt, type Problem } from '../findings.ts';
import { invalidPackage } from '../invalid-package.ts';
import { MAX_FILES, MAX_PACKAGE_BYTES } from '../limits.ts';
import { collision, foldCase, isGitFolder, whyNotPortable } from './portable-names.ts';

const MAX_NAME_BYTES = 255;
const MAX_PATH_BYTES = 4096;
const SIZE_FIX = 'Remove what it does not need to run.';

type Kind = 'file' | 'folder';

/**
 * Checks names and limits before files are written. Afterwards is too late: one may have replaced another, or landed
 * outside the package.
 */
export class EntryChecker {
  readonly #seen = new Map<string, { path: string; kind: Kind }>();
  readonly #counts = { file: 0, folder: 0 };
  #bytes = 0;

  /** Throws if the package may not have this entry. False for one inside `.git`, which is to be left out. */
  admit(path: string, kind: Kind, size = 0): boolean {
    const names = path.split('/');
    if (names.some((name) => ['', '.', '..'].includes(name))) refuseTraversal(path);
    if (names.some(isGitFolder)) return false;
    const fault = whyTooLong(path, names) ?? names.map(whyNotPortable).find(Boolean);
    if (fault !== undefined) refuse(path, { code: 'nonportable-name', message: fault, fix: 'Rename it.' });

    let isNew = this.#add(path, kind);
    for (let depth = names.length - 1; isNew && depth > 0; depth--) {
      isNew = this.#add(names.slice(0, depth).join('/'), 'folder');
    }
    this.#bytes += size;
    if (this.#bytes > MAX_PACKAGE_BYTES) refuseSize();
    return true;
  }

  /** Returns false for a folder that was already added, along with its parents. */
  #add(path: string, kind: Kind): boolean {
    const key = foldCase(path);
    const twin = this.#seen.get(key);
    if (twin === undefined) {
      this.#seen.set(key, { path, kind });
      if (++this.#counts[kind] <= MAX_FILES) return true;
      refuseCount(kind);
    }
    if (twin.path !== path) refuse(path, collision(path, twin.path));
    if (kind === 'folder' && twin.kind === 'folder') return false;
    refuse(path, { code: 'name-collision', message: 'Two entries have this path.', fix: 'Keep one.' });
  }
}

export function refuse(file: string, problem: Problem): never {
  throw invalidPackage([errorAt({ file }, problem)]);
}

export function refuseTraversal(path: string): never {
  const message = 'This path is absolute or goes up through "..".';
  refuse(path, { code: 'invalid-path', message, fix: 'Keep every file inside the package.' });
}

export function refuseCount(kind: Kind): never {
  const message = `The package is over the limit of ${MAX_FILES} ${kind}s.`;
  refuse('.', { code: 'too-many-files', message, fix: SIZE_FIX });
}

export function refuseSize(): never {
  const message = `The package is over the limit of ${MAX_PACKAGE_BYTES / 2 ** 30} GiB.`;
  refuse('.', { code: 'package-too-large', message, fix: SIZE_FIX });
}

function whyTooLong(path: string, names: readonly string[]): string | undefined {
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) return `The path is longer than ${MAX_PATH_BYTES} bytes.`;
  const isLong = names.some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES);
  return isLong ? `A name in the path is longer than ${MAX_NAME_BYTES} bytes.` : undefined;
}
