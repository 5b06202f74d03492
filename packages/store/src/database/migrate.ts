import { codeOf, FareroError } from '@farero/base';
import type Sqlite from 'better-sqlite3';
import { migrations } from '../migrations/index.ts';

/** "FRRO", in the file's header. */
const APPLICATION_ID = 0x4652524f;
const MAX_WAL_ATTEMPTS = 100;

/** Brings the store up to this release's version. Any number of processes may try at once. */
export function migrate(connection: Sqlite.Database): void {
  // Read first: a store that is refused must stay untouched, and a current one needs no write lock.
  const version = readVersion(connection);
  enableWal(connection);
  if (version === migrations.length) return;

  connection
    .transaction(() => {
      // Read the version again, since another process may have migrated first.
      for (const sql of migrations.slice(readVersion(connection))) connection.exec(sql);
      connection.pragma(`application_id = ${APPLICATION_ID}`);
      connection.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

export function checkVersion(file: string, version: number): void {
  if (version <= migrations.length) return;
  throw new FareroError(
    'unavailable',
    'store-too-new',
    `${file} is from a newer release of farero (store version ${version}; this release reads up to ${migrations.length}).`,
    { hint: 'Upgrade farero, or set FARERO_HOME to another folder. The store has not been changed.' },
  );
}

function readVersion(connection: Sqlite.Database): number {
  const { version, application, tables } = connection
    .prepare(
      `SELECT user_version AS version, application_id AS application, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_user_version, pragma_application_id`,
    )
    .get() as { version: number; application: number; tables: number };

  if (application !== APPLICATION_ID && tables > 0) {
    throw new FareroError(
      'unavailable',
      'store-foreign',
      `${connection.name} is another program's database.`,
      {
        hint: 'Set FARERO_HOME to another folder. The file has not been changed.',
      },
    );
  }
  checkVersion(connection.name, version);
  return version;
}

function enableWal(connection: Sqlite.Database): void {
  for (let attempt = 1; ; attempt++) {
    try {
      connection.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || attempt === MAX_WAL_ATTEMPTS) throw error;
      // The switch ignores the busy timeout when two processes make it at once. An empty transaction waits its turn.
      connection.exec('BEGIN EXCLUSIVE; COMMIT');
    }
  }
}
