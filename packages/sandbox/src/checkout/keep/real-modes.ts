// Git's index only says whether a file is executable, so the other permissions have to be looked up.
import { SYSTEM_PATH } from '@farero/base';
import { rawIo, recordsOf } from '../../git/git.ts';
import { runProcess } from '../../process/run-process.ts';
import { parentOf, statsAt } from '../../raw-paths.ts';
import type { IndexEntry } from './index-listing.ts';

/** With more files, `find` is quicker at telling which of them need an `lstat`. */
const MANY_FILES = 10_000;
const PLAIN_FILE = 0o100644;
/** Its arguments are folders. */
const FIND_UNUSUAL = 'exec find "$@" -maxdepth 1 -type f ! -perm 644 -print0';

/** The modes on disk that differ from git's, for entries with no link on the way to them. */
export async function readRealModes(top: string, entries: IndexEntry[]): Promise<[string, number][]> {
  const unusual = entries.length > MANY_FILES ? await findUnusual(top, entries) : undefined;
  return entries
    .filter(({ path, mode }) => mode !== PLAIN_FILE || (unusual?.has(path) ?? true))
    .flatMap(({ path, mode }): [string, number][] => {
      const real = statsAt(top, path)?.mode ?? mode;
      return real === mode ? [] : [[path, real]];
    });
}

/** The files in the entries' folders that have another mode than 644. Undefined if any may have been missed. */
async function findUnusual(top: string, entries: IndexEntry[]): Promise<Set<string> | undefined> {
  const folders = new Set(entries.map(({ path }) => parentOf(path)));
  const result = await runProcess({
    command: 'xargs',
    args: ['-0', 'sh', '-c', FIND_UNUSUAL, 'farero'],
    cwd: top,
    env: { PATH: SYSTEM_PATH },
    // The dot keeps a name from being read as an option.
    ...rawIo(Array.from(folders, (folder) => (folder === '' ? '.' : `./${folder}`))),
  }).catch(() => undefined);
  return result?.code === 0 && !result.truncated
    ? new Set(recordsOf(result.stdout).map((path) => path.slice('./'.length)))
    : undefined;
}
