import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { childOf, onDisk, parentOf, statsAt } from '../../raw-paths.ts';
import type { Blobs } from '../blobs.ts';
import { inWriteOrder, kindOf, PERMISSIONS, type Change, type Entry } from '../entries.ts';
import type { TemporaryAccess } from '../permissions.ts';

/** A fixed name, so that a repeated command finds the file that a killed one left. */
const PARTIAL_FILE = '.farero-draft';

/** Makes the changes of a `Draft`. Each file is replaced in one step, so it is always whole. */
export function writeChanges(
  top: string,
  changes: Change[],
  blobs: Blobs,
  permissions: TemporaryAccess,
): void {
  const opened = new Set<string>();
  const open = (folder: string): void => {
    if (opened.has(folder)) return;
    if (folder !== '') open(parentOf(folder));
    const stats = statsAt(top, folder);
    if (stats) permissions.grant(folder, stats);
    opened.add(folder);
  };

  for (const { path, before, after } of inWriteOrder(changes)) {
    open(parentOf(path));
    permissions.forget(path);
    opened.delete(path);
    const [file, draft] = [onDisk(top, path), onDisk(top, partialFileFor(path))];
    const [wasFolder, isFolder] = [before, after].map((entry) => kindOf(entry) === 'folder');
    if (after && wasFolder && isFolder) {
      chmodSync(file, after.mode & PERMISSIONS);
      continue;
    }
    try {
      if (after) make(draft, after, blobs);
      if (wasFolder) rmdirSync(file);
      else if (before && (after === undefined || isFolder)) unlinkSync(file);
      if (after) renameSync(draft, file);
    } catch (error) {
      rmSync(draft, { force: true, recursive: true });
      throw error;
    }
  }
}

export function partialFileFor(path: string): string {
  return childOf(parentOf(path), PARTIAL_FILE);
}

function make(path: string | Buffer, entry: Entry, blobs: Blobs): void {
  const { mode, digest = '' } = entry;
  if (kindOf(entry) === 'link') {
    symlinkSync(blobs.read(digest), path);
    return;
  }
  if (kindOf(entry) === 'folder') mkdirSync(path);
  else copyFileSync(blobs.fileOf(digest), path, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  chmodSync(path, mode & PERMISSIONS);
}
