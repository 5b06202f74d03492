import { statsOf } from '../paths.ts';
import { walkFiles } from './walk.ts';

export interface Size {
  files: number;
  bytes: number;
}

/** Whether all of `files` together stay within a size. It stops looking as soon as they do not. */
export function fitsWithin(files: Iterable<string>, limit: Size): boolean {
  const size = { files: 0, bytes: 0 };
  for (const file of files) {
    size.files += 1;
    size.bytes += statsOf(file)?.size ?? 0;
    if (size.files > limit.files || size.bytes > limit.bytes) return false;
  }
  return true;
}

/** Whether a folder can be copied for each task without making it wait. */
export function isQuickToCopy(folder: string): boolean {
  return fitsWithin(
    walkFiles(folder, () => false),
    { files: 3000, bytes: 64 * 1024 * 1024 },
  );
}
