import { codeOf, FareroError } from '@farero/base';

/** A killed process's lock is taken over after this long. */
const STALE_MS = 10_000;
/** About a minute in all. */
const RETRIES = { retries: 600, minTimeout: 10, maxTimeout: 100, randomize: true };

/**
 * Runs `work` while no other process may edit `file`. The lock lies beside the file, since two homes can share it.
 * `confirmLock` throws if the lock was taken over meanwhile, as happens to a suspended process.
 */
export async function withFileLock<Result>(
  file: string,
  work: (confirmLock: () => void) => Promise<Result>,
): Promise<Result> {
  // Loaded late, because importing the library installs signal handlers. Bundled CommonJS has only a default export.
  const { lock } = (await import('proper-lockfile')).default;
  let isLost = false;
  const options = { realpath: false, stale: STALE_MS, onCompromised: () => void (isLost = true) };

  const release = await lock(file, options)
    .catch((error: unknown) => {
      // Retry only if another process has the lock. The library would also retry in a read-only folder.
      if (codeOf(error) !== 'ELOCKED') throw error;
      return lock(file, { ...options, retries: RETRIES });
    })
    .catch((error: unknown) => {
      throw codeOf(error) === 'ELOCKED' ? busy(file) : error;
    });
  try {
    return await work(() => {
      if (isLost) throw busy(file);
    });
  } finally {
    // If the release fails, the lock expires after `STALE_MS`.
    await release().catch(() => undefined);
  }
}

function busy(file: string): FareroError {
  return new FareroError('unavailable', 'settings-busy', `Another process is editing ${file}.`, {
    hint: 'Nothing was changed. Try again.',
  });
}
