import path from 'node:path';

/** Whether `file` is `folder` or lies under it. Both are absolute. No link is followed. */
export function isWithin(folder: string, file: string): boolean {
  return path.join(file, path.sep).startsWith(path.join(folder, path.sep));
}
