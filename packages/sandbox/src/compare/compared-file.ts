import { readlink } from 'node:fs/promises';
import { describeChange } from '../checkout/change/list-changes.ts';
import { byPath, isFileChange, kindOf, type Change, type Entry } from '../checkout/entries.ts';
import type { CheckoutRecord } from '../checkout/record.ts';
import { findFile } from '../find-file.ts';
import { askGit, runGit, type Git } from '../git/git.ts';
import { futurePathOf } from '../paths.ts';
import { readUnlinked } from '../read-unlinked.ts';

/** One version of a file. Its content is read only when someone looks at it. */
export interface Version {
  kind: 'file' | 'executable' | 'link' | 'submodule';
  read(maxBytes: number): Promise<Buffer | 'too-large' | 'missing'>;
}

export interface ComparedFile {
  /** From the top of the checkout. */
  path: string;
  renamedFrom?: string;
  ignored?: true;
  /** `before` is as git stores it and `after` as it is checked out, so their line ends may differ by conversion. */
  isConverted?: true;
  before?: Version;
  after?: Version;
}

const KINDS_BY_GIT_MODE: Record<string, Version['kind']> = {
  100755: 'executable',
  120000: 'link',
  160000: 'submodule',
};

/** Changes whose two sides are in the record's blobs. */
export function compareKept({ blobs }: CheckoutRecord, changes: Change[]): ComparedFile[] {
  const versionOf = (entry: Entry | undefined): Version | undefined => {
    if (entry?.digest === undefined) return undefined;
    const file = blobs.fileOf(entry.digest);
    return { kind: versionKindOf(entry), read: (maxBytes) => readFile(futurePathOf(file), maxBytes) };
  };
  return changes
    .filter(isFileChange)
    .sort(byPath)
    .map((change) => {
      const { path, ignored } = describeChange(change);
      return { path, ignored, before: versionOf(change.before), after: versionOf(change.after) };
    });
}

/** Git's object `id`, as it is stored: no filter runs. */
export function storedVersion(git: Git, mode: string, id: string): Version {
  const kind = KINDS_BY_GIT_MODE[mode] ?? 'file';
  const read: Version['read'] = async (maxBytes) => {
    if (kind === 'submodule') return Buffer.from(id);
    const size = await askGit(git, ['cat-file', '-s', id]);
    if (size === undefined) return 'missing';
    if (Number(size) > maxBytes) return 'too-large';
    return Buffer.from(await runGit(git, ['cat-file', 'blob', id], { encoding: 'latin1' }), 'latin1');
  };
  return { kind, read };
}

/** A file of the checkout, unless there is none or a link on the way leads out. */
export function presentVersion(top: string, path: string): Version | undefined {
  const stats = findFile(top, path)?.stats;
  const read: Version['read'] = async (maxBytes) => {
    const found = findFile(top, path);
    if (found === undefined) return 'missing';
    return found.stats.isFile() ? readFile(found.onDisk, maxBytes) : readlink(found.onDisk, 'buffer');
  };
  return stats && { kind: versionKindOf(stats), read };
}

function versionKindOf(entry: Entry): Version['kind'] {
  if (kindOf(entry) === 'file') return entry.mode & 0o100 ? 'executable' : 'file';
  return kindOf(entry) === 'link' ? 'link' : 'submodule';
}

function readFile(file: string | Buffer, maxBytes: number): ReturnType<Version['read']> {
  const bytes = readUnlinked(file, maxBytes + 1);
  return Promise.resolve(bytes && bytes.length > maxBytes ? 'too-large' : (bytes ?? 'missing'));
}
