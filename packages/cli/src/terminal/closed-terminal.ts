import { closeSync, fstatSync } from 'node:fs';
import { isatty } from 'node:tty';

/**
 * As it exits, Node restores the settings of the terminal that it started on, and aborts if that has been closed. It
 * skips a descriptor that is no longer open.
 */
export function closeDeadDescriptors(): void {
  for (const fd of [0, 1, 2]) if (fstatSync(fd).isCharacterDevice() && !isatty(fd)) closeSync(fd);
}
