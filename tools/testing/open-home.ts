import { cpSync } from 'node:fs';
import { openDatabase, resolveHome, type Database, type Home } from '@farero/store';
import { onTestFinished } from 'vitest';
import { emptyFolder } from './empty-folder.ts';

/** A home with its database open for this test: a new one, or a copy of `from`. */
export function openHome(from?: string): { home: Home; database: Database } {
  const home = resolveHome({ FARERO_HOME: emptyFolder() });
  if (from !== undefined) cpSync(from, home.folder, { recursive: true });
  const database = openDatabase(home);
  onTestFinished(() => database.close());
  return { home, database };
}
