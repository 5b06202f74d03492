import { readdirSync } from 'node:fs';
import path from 'node:path';
import { FareroError } from '@farero/base';
import type { Home } from '../home.ts';
import { RESTORE_HINT } from '../store-failure.ts';

/** Throws if the database was emptied or deleted, so that the home is not mistaken for a new one. */
export function refuseLostStore(home: Home, isBlank: () => boolean): void {
  // `isBlank` is asked twice, since another process may have created the database and stored something meanwhile.
  if (!isBlank() || !hasStoredFiles(home) || !isBlank()) return;
  const message = `${home.database} is missing or empty, but the runs or revisions that it recorded are beside it.`;
  throw new FareroError('unavailable', 'store-corrupt', message, { hint: RESTORE_HINT });
}

/** A run's lock does not count, because it may be taken before the database has its tables. */
function hasStoredFiles({ revisions, runs }: Home): boolean {
  return (
    readdirSync(revisions).some((name) => name.startsWith('sha256-')) ||
    readdirSync(runs, { withFileTypes: true }).some(
      (run) =>
        run.isDirectory() && readdirSync(path.join(runs, run.name)).some((name) => name !== 'owner.lock'),
    )
  );
}
