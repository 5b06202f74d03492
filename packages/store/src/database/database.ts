import { existsSync, statSync, writeFileSync } from 'node:fs';
import { codeOf, FareroError } from '@farero/base';
import Sqlite from 'better-sqlite3';
import { createHome, type Home } from '../home.ts';
import { registerHeading } from '../runs/heading.ts';
import { registerUnknownCost } from '../runs/unknown-cost.ts';
import { explainStoreFailure } from '../store-failure.ts';
import { refuseLostStore } from './lost-store.ts';
import { checkVersion, migrate } from './migrate.ts';

const BUSY_TIMEOUT_MS = 30_000;
/** 16 MiB, four times SQLite's default. A run rewrites the same few pages, and each checkpoint copies them and syncs twice. */
const WAL_PAGES = 4000;

/** Parameters are values for each `?`, or one object for `@name`s. */
export interface Statement<Row> {
  get(...parameters: unknown[]): Row | undefined;
  all(...parameters: unknown[]): Row[];
  /** Gives one row at a time. Until the loop ends, this connection can read but not write. */
  iterate(...parameters: unknown[]): Iterable<Row>;
  run(...parameters: unknown[]): { changes: number; lastInsertRowid: number | bigint };
}

/** A fault of the disk or the file is thrown as an `unavailable` FareroError. Transactions nest. */
export interface Database {
  /** Each SQL text is prepared once and cached, so pass values as parameters. */
  statement<Row = unknown>(sql: string): Statement<Row>;
  /** Runs `work` as the only writer. It is on disk when this returns, and undone if `work` throws. */
  write<T>(work: () => T): T;
  /** Like `write`, but joins an open transaction with no savepoint. The caller must let an error undo all of it. */
  join<T>(work: () => T): T;
  /** Runs `work` on one consistent snapshot, holding up no writer. */
  read<T>(work: () => T): T;
  close(): void;
}

/** Opens the home's database, creating or migrating it if need be. */
export function openDatabase(home: Home): Database {
  createHome(home);
  // Checked before SQLite opens the file: it deletes an empty database's log, which may be all that can be rescued.
  refuseLostStore(home, () => !existsSync(home.database) || statSync(home.database).size === 0);
  createPrivately(home.database);
  return open(home.database, (connection) => {
    refuseLostStore(home, () => connection.prepare('SELECT 1 FROM sqlite_schema').get() === undefined);
  });
}

/** An empty database in a file that SQLite removes. */
export function openTemporaryDatabase(): Database {
  return open('');
}

function open(file: string, check?: (connection: Sqlite.Database) => void): Database {
  const explained = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw error instanceof Sqlite.SqliteError ? explainStoreFailure(file, error) : error;
    }
  };

  const connection = explained(() => connect(file, check));
  const transaction = connection.transaction((work: () => unknown) => work());
  const version = connection.prepare<[], number>('PRAGMA user_version').pluck();
  const statements = new Map<string, Statement<unknown>>();

  function prepare(sql: string): Statement<unknown> {
    const prepared = explained(() => connection.prepare(sql));
    const statement: Statement<unknown> = {
      get: (...parameters) => explained(() => prepared.get(...parameters)),
      all: (...parameters) => explained(() => prepared.all(...parameters)),
      iterate: (...parameters) => explained(() => prepared.iterate(...parameters)),
      run: (...parameters) => explained(() => prepared.run(...parameters)),
    };
    statements.set(sql, statement);
    return statement;
  }

  const write = <T>(work: () => T): T =>
    explained(() =>
      transaction.immediate(() => {
        // A run can outlast an upgrade, and a newer release may have migrated the store since it was opened.
        checkVersion(file, version.get() ?? 0);
        return work();
      }),
    ) as T;

  return {
    statement: <Row>(sql: string) => (statements.get(sql) ?? prepare(sql)) as Statement<Row>,
    write,
    join: (work) => (connection.inTransaction ? work() : write(work)),
    read: <T>(work: () => T) => explained(() => transaction.deferred(work)) as T,
    close: () => void connection.close(),
  };
}

/** SQLite would create the file readable by all, and its log and index copy that mode. */
function createPrivately(file: string): void {
  try {
    // `wx` never opens an existing file: closing that would drop this process's locks on it.
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
  } catch {
    // The file exists already, or SQLite will report why it cannot be created.
  }
}

function connect(file: string, check?: (connection: Sqlite.Database) => void): Sqlite.Database {
  const connection = openFile(file);
  try {
    check?.(connection);
    connection.pragma('synchronous = FULL');
    connection.pragma('foreign_keys = ON');
    connection.pragma(`wal_autocheckpoint = ${WAL_PAGES}`);
    registerUnknownCost(connection);
    registerHeading(connection);
    migrate(connection);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

function openFile(file: string): Sqlite.Database {
  try {
    return new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
  } catch (cause) {
    if (codeOf(cause) !== 'MODULE_NOT_FOUND' && codeOf(cause) !== 'ERR_DLOPEN_FAILED') throw cause;
    throw new FareroError(
      'unavailable',
      'driver-missing',
      `The SQLite driver is not built for Node ${process.version}.`,
      {
        hint: 'Install farero again with this Node, and let npm run its install script.',
        cause,
      },
    );
  }
}
