import type { Plan } from '@farero/workflows';
import { openTemporaryDatabase, type Database } from '../database/database.ts';
import { Journal, type Commit } from './journal.ts';
import { LABELS } from './run-rows.ts';

type Row = Record<string, unknown>;

/** Each projection, with the column that names the run and those that name a row of it. */
const PROJECTIONS = [
  { table: 'runs', owner: 'id', key: ['id'] },
  { table: 'tasks', owner: 'run', key: ['id'] },
  { table: 'attempts', owner: 'run', key: ['task', 'number'] },
  { table: 'questions', owner: 'run', key: ['id'] },
];
/** Columns of `runs` that do not come from the journal. */
const UNPROJECTED = new Set(['number', 'epoch', 'plan']);

export type Mismatch = { table: string; row: string } & (
  { kind: 'missing' | 'extra' } | { kind: 'changed'; column: string; stored: unknown; replayed: unknown }
);

/** A run's projections, rebuilt from its journal in a temporary database, to compare with the stored ones. */
export class Replica {
  readonly #database: Database;
  readonly #run: string;
  readonly #journal: Journal;

  static with<T>(run: string, plan: Plan, work: (replica: Replica) => T): T {
    const database = openTemporaryDatabase();
    try {
      return database.write(() => work(new Replica(database, run, plan)));
    } finally {
      database.close();
    }
  }

  private constructor(database: Database, run: string, plan: Plan) {
    this.#database = database;
    this.#run = run;
    this.#journal = Journal.create(database, run, plan, '');
  }

  /** All or none, since a caller goes on after a failure to find the event that caused it. */
  append(commit: Commit): void {
    this.#database.write(() => this.#journal.append(commit));
  }

  /** Where the rows of `store` differ from the replica's. */
  *compare(store: Database): Generator<Mismatch> {
    for (const { table, owner, key } of PROJECTIONS) {
      const all = `SELECT *${table === 'runs' ? `, ${LABELS}` : ''} FROM ${table} WHERE ${owner} = ?`;
      const one = `${all} AND ${key.map((column) => `${column} = ?`).join(' AND ')}`;
      const keyOf = (row: Row): unknown[] => key.map((column) => row[column]);
      const twinOf = (row: Row, other: Database): Row | undefined =>
        other.statement<Row>(one).get(this.#run, ...keyOf(row));

      for (const replayed of this.#database.statement<Row>(all).iterate(this.#run)) {
        const [stored, place] = [twinOf(replayed, store), { table, row: keyOf(replayed).join('/') }];
        if (stored === undefined) yield { ...place, kind: 'missing' };
        for (const [column, value] of Object.entries(stored ?? {})) {
          if (value === replayed[column] || (table === 'runs' && UNPROJECTED.has(column))) continue;
          yield { ...place, kind: 'changed', column, stored: value, replayed: replayed[column] };
        }
      }
      for (const stored of store.statement<Row>(all).iterate(this.#run)) {
        if (!twinOf(stored, this.#database)) yield { table, row: keyOf(stored).join('/'), kind: 'extra' };
      }
    }
  }
}
