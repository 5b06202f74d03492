import { statsOf } from '../paths.ts';

export interface Size {
  files: number;
  bytes: number;
}

/** What can be copied for each task without making it wait. */
export const QUICK_TO_COPY: Size = { files: 3000, bytes: 64 * 1024 * 1024 };

/** The size of `files` together. Undefined if that is over the limit, where it stops looking. */
export function sizeWithin(files: Iterable<string>, limit: Size): Size | undefined {
  const size = { files: 0, bytes: 0 };
  for (const file of files) {
    size.files += 1;
    size.bytes += statsOf(file)?.size ?? 0;
    if (size.files > limit.files || size.bytes > limit.bytes) return undefined;
  }
  return size;
}
