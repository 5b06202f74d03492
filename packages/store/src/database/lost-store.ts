import { readdirSync } from 'node:fs';
import path from 'node:path';
import { FareroError } from '@farero/base';
import type { Home } from '../home.ts';
import { RESTORE_HINT } from '../store-failure.ts';

/** Keeps a database that was emptied or deleted from passing for that of a new home. */
export function refuseLostStore(home: Home, isBlank: () => boolean): void {
  // Asked again, since another process may have created the database and stored something meanwhile.
  if (!isBlank() || !hasStoredFiles(home) || !isBlank()) return;
  const message = `${home.database} is missing or empty, but the runs or revisions that it recorded are beside it.`;
  throw new FareroError('unavailable', 'store-corrupt', message, { hint: RESTORE_HINT });
}

/** Only what is written after the database has its tables. A run's lock may be taken before that. */
function hasStoredFiles({ revisions, runs }: Home): boolean {
  return (
    readdirSync(revisions).some((name) => name.startsWith('sha256-')) ||
    readdirSync(runs, { withFileTypes: true }).some(
      (run) =>
        run.isDirectory() && readdirSync(path.join(runs, run.name)).some((name) => name !== 'owner.lock'),
    )
  );
}
