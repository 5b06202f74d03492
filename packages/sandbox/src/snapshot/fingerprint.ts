import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { blobIdOf } from '../hash-file.ts';

/** `file`: tracked, or untracked and not ignored. `git`: a ref, the index, a setting or a hook. */
export type FileKind = 'file' | 'ignored' | 'git';

export interface Fingerprint {
  kind: FileKind;
  /** Differs after any write. It holds the change time, which a process cannot set back. */
  stamp?: string;
  /** The mode and the content's id. Absent if the content was not read. */
  content?: string;
}

/** By absolute path. */
export type Fingerprints = Map<string, Fingerprint>;

export function isSame(a: Fingerprint, b: Fingerprint): boolean {
  return a.content !== undefined && b.content !== undefined ? a.content === b.content : a.stamp === b.stamp;
}

export function fingerprintOf(kind: FileKind, stats: Stats, id?: string): Fingerprint {
  const stamp = `${stats.mode} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  return id === undefined ? { kind, stamp } : { kind, stamp, content: `${stats.mode} ${id}` };
}

/** Larger files are told apart by their stamps alone. */
const MAX_HASHED_BYTES = 64 * 1024 * 1024;

/** The id that git would give the content, so that it compares with ids from the index. */
export async function contentIdOf(
  path: string,
  stats: Stats,
  algorithm = 'sha1',
): Promise<string | undefined> {
  if (!stats.isSymbolicLink() && !(stats.isFile() && stats.size <= MAX_HASHED_BYTES)) return undefined;
  // If it is unreadable, or has just been removed, its stamp still shows a change.
  return blobIdOf(path, stats, algorithm).catch(() => undefined);
}

export function textFingerprint(text: string): Fingerprint {
  return { kind: 'git', content: createHash('sha256').update(text).digest('hex') };
}
