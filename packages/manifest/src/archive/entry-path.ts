import path from 'node:path';
import type { ReadEntry } from 'tar';
import { refuse, refuseTraversal, type EntryChecker } from '../tree/entry-checker.ts';
import { isGitFolder } from '../tree/portable-names.ts';
import { TOP_FOLDER } from './archive.ts';

export const REPACK_FIX = 'Make the archive with farero plugins pack.';
const FILES = new Set(['File', 'OldFile', 'ContiguousFile']);

/** Checks an entry and returns its path in the package. Undefined for a folder, or an entry to skip. */
export function checkEntry(entry: ReadEntry, checker: EntryChecker): string | undefined {
  const names = entry.path.split('/').filter((name) => name !== '' && name !== '.');
  if (entry.path.startsWith('/') || names.includes('..')) refuseTraversal(entry.path);
  const [top, ...inner] = names;
  if (inner.some(isGitFolder)) return undefined;

  const file = inner.join('/');
  const isFolder = entry.type === 'Directory';
  const isInside = top === TOP_FOLDER && file !== '';
  if (!isFolder && !FILES.has(entry.type)) refuseKind(entry, isInside ? file : entry.path);
  if (!isInside) {
    // An empty folder is harmless, and `._package` is macOS's metadata for the top folder.
    if (isFolder || path.posix.basename(entry.path).startsWith('._')) return undefined;
    const message = `Every file of an archive must be under ${TOP_FOLDER}/, and this one is not.`;
    refuse(entry.path, { code: 'outside-package', message, fix: REPACK_FIX });
  }
  checker.admit(file, isFolder ? 'folder' : 'file', entry.size);
  return isFolder ? undefined : file;
}

function refuseKind({ type }: ReadEntry, file: string): never {
  if (type === 'Link' || type === 'SymbolicLink') {
    const message = `An archive may not hold a link, and this is a ${type === 'Link' ? 'hard' : 'symbolic'} one.`;
    refuse(file, { code: 'link', message, fix: REPACK_FIX });
  }
  const message = `An archive may hold only plain files and folders, and this entry is of type ${type}.`;
  refuse(file, { code: 'special-file', message, fix: REPACK_FIX });
}
