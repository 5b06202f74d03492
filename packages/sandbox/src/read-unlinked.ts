import { closeSync, constants, fstatSync, openSync, readSync, realpathSync } from 'node:fs';
import { ifAccessible } from './paths.ts';

/**
 * Up to `maxBytes` from the start of the plain file at the real path `file`. A writer may have put a link or a pipe on
 * the way since the path was checked, so the open file is checked, and is undefined if it is another.
 */
export function readUnlinked(file: string | Buffer, maxBytes: number): Buffer | undefined {
  return ifAccessible(() => {
    const opened = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(opened);
      const real = realpathSync.native(
        process.platform === 'linux' ? `/proc/self/fd/${opened}` : file,
        'buffer',
      );
      if (!stats.isFile() || !real.equals(Buffer.from(file))) return undefined;
      const bytes = Buffer.alloc(Math.min(stats.size, maxBytes));
      return bytes.subarray(0, readSync(opened, bytes));
    } finally {
      closeSync(opened);
    }
  });
}
