import { codeOf, FareroError, messageOf, type ErrorCode } from '@farero/base';

interface StoreFailure {
  /** Matches the error codes of Node and SQLite. */
  causes: RegExp;
  code: ErrorCode;
  problem: string;
  hint: string;
}

export const RESTORE_HINT =
  'Restore it from a backup. Or, to start with no installed packages and no past runs, move farero.db, runs and revisions out of the home folder.';

const FAILURES: readonly StoreFailure[] = [
  {
    causes: /^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)$/,
    code: 'disk-full',
    problem: 'is on a full disk',
    hint: 'Free some space and try again. Nothing saved earlier is lost.',
  },
  {
    causes: /^(EEXIST|ENOTDIR)$/,
    code: 'home-not-a-folder',
    problem: 'cannot be used, because a file is where a folder must be',
    hint: 'Move that file away, or set FARERO_HOME to a folder.',
  },
  {
    causes: /^(EACCES|EPERM|EROFS|ENOENT|ELOOP|ENAMETOOLONG|SQLITE_(CANTOPEN|READONLY|PERM).*)$/,
    code: 'home-unwritable',
    problem: 'cannot be written',
    hint: 'Check its path and permissions, or set FARERO_HOME to a folder that you can write to.',
  },
  {
    causes: /^SQLITE_(CORRUPT|NOTADB)/,
    code: 'store-corrupt',
    problem: 'is damaged',
    hint: RESTORE_HINT,
  },
  {
    causes: /^SQLITE_(BUSY|PROTOCOL)/,
    code: 'store-busy',
    problem: 'is locked by another process',
    hint: 'Try again. If it stays locked, look for a suspended farero process or an open database browser.',
  },
  {
    causes: /^(EIO|EFBIG|SQLITE_IOERR.*)$/,
    code: 'store-io',
    problem: 'could not be read or written',
    hint: 'Check the disk, its free space and your quota, then try again.',
  },
];

/** Turns a disk or SQLite error at the path `place` into a FareroError. Any other error is returned as it is. */
export function explainStoreFailure(place: string, error: unknown): unknown {
  const failure = FAILURES.find(({ causes }) => causes.test(codeOf(error) ?? ''));
  if (failure === undefined) return error;
  return new FareroError('unavailable', failure.code, `${place} ${failure.problem} (${messageOf(error)}).`, {
    hint: failure.hint,
    cause: error,
  });
}
