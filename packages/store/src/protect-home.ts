import { chmodSync, lstatSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { codeOf } from '@farero/base';

const OTHERS = 0o077;
const STICKY = 0o1000;
/** The entry is gone or another user's, or its file system is read-only or has no modes. */
const CANNOT_CHANGE = ['ENOENT', 'EPERM', 'EROFS', 'ENOTSUP', 'ENOSYS'];

/**
 * Keeps other users out of a home folder that was made with a wide mode. If the folder also serves another purpose,
 * it stays as it is, and farero's entries in it are closed one by one.
 */
export function protectHome(folder: string, ownNames: string[]): void {
  const { mode } = statSync(folder);
  if ((mode & OTHERS) === 0) return;
  const entries = readdirSync(folder);
  const own = entries.filter((name) => ownNames.some((own) => isOrGoesWith(name, own)));
  for (const name of own) closeToOthers(path.join(folder, name), lstatSync);
  if (own.length === entries.length && (mode & STICKY) === 0) closeToOthers(folder, statSync);
}

/** A file has others beside it, such as `farero.db-wal` and `settings.json.lock`. */
function isOrGoesWith(name: string, own: string): boolean {
  const isFile = path.extname(own) !== '';
  return name === own || (isFile && (name.startsWith(`${own}-`) || name.startsWith(`${own}.`)));
}

function closeToOthers(file: string, stat: typeof statSync): void {
  try {
    const stats = stat(file);
    // A link's target is outside the home folder.
    if (!stats.isSymbolicLink() && (stats.mode & OTHERS) !== 0) chmodSync(file, stats.mode & 0o7700);
  } catch (error) {
    if (!CANNOT_CHANGE.includes(codeOf(error) ?? '')) throw error;
  }
}
