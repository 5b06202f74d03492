import { FareroError } from '@farero/base';
import type { Home } from '../home.ts';
import { RESTORE_HINT } from '../store-failure.ts';
import type { Database } from './database.ts';
import { readColumn } from './queries.ts';

/** Throws unless the database can be written and passes SQLite's own check. */
export function checkStore(home: Home, database: Database): void {
  database.write(() => undefined);
  const verdict = readColumn(database, 'PRAGMA quick_check(1)')[0];
  if (verdict === 'ok') return;
  throw new FareroError('unavailable', 'store-corrupt', `${home.database} is damaged: ${verdict ?? ''}`, {
    hint: RESTORE_HINT,
  });
}
