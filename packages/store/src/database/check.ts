import { FareroError } from '@farero/base';
import type { Home } from '../home.ts';
import type { Database } from './database.ts';

/** Throws unless the database can be written and passes SQLite's own check. */
export function checkStore(home: Home, database: Database): void {
  database.write(() => undefined);
  const verdict = database.statement<{ quick_check: string }>('PRAGMA quick_check(1)').get()?.quick_check;
  if (verdict === 'ok') return;
  throw new FareroError('unavailable', 'store-corrupt', `${home.database} is damaged: ${verdict ?? ''}`, {
    hint: 'Restore it from a backup, or move it away to start with no installed packages and no past runs.',
  });
}
