import type { Plan, RunEvent } from '@farero/workflows';
import { openTemporaryDatabase, type Database } from '../database/database.ts';
import { Journal } from './journal.ts';
import { LABELS } from './run-rows.ts';

type Row = Record<string, unknown>;

/** Each projection, with the column that names the run and those that name a row of it. */
const PROJECTIONS = [
  { table: 'runs', owner: 'id', key: ['id'] },
  { table: 'tasks', owner: 'run', key: ['id'] },
  { table: 'attempts', owner: 'run', key: ['task', 'number'] },
  { table: 'questions', owner: 'run', key: ['id'] },
  { table: 'findings', owner: 'run', key: ['number'] },
];
/** Columns of `runs` that do not come from the journal. */
const UNPROJECTED = new Set(['number', 'epoch', 'plan']);

export type Mismatch = { table: string; row: string } & (
  { kind: 'missing' | 'extra' } | { kind: 'changed'; column: string; stored: unknown; replayed: unknown }
);

/** A run's projections, rebuilt from its journal in a temporary database, to compare with the stored ones. */
export interface Replica {
  append(event: RunEvent): void;
  /** Lists where the rows of `stored` differ from the replica's. */
  compare(stored: Database): Iterable<Mismatch>;
}

export function withReplica(run: string, plan: Plan, work: (replica: Replica) => void): void {
  const replica = openTemporaryDatabase();
  try {
    replica.write(() => {
      const journal = Journal.create(replica, run, plan);
      work({
        // Projections hold only the digests of texts, so the replica needs no text.
        append: (event) => journal.append({ events: [event], texts: [] }),
        compare: (stored) => findMismatches(run, replica, stored),
      });
    });
  } finally {
    replica.close();
  }
}

function* findMismatches(run: string, replica: Database, store: Database): Generator<Mismatch> {
  for (const { table, owner, key } of PROJECTIONS) {
    const all = `SELECT *${table === 'runs' ? `, ${LABELS}` : ''} FROM ${table} WHERE ${owner} = ?`;
    const one = `${all} AND ${key.map((column) => `${column} = ?`).join(' AND ')}`;
    const keyOf = (row: Row): unknown[] => key.map((column) => row[column]);
    const findIn = (other: Database, row: Row): Row | undefined =>
      other.statement<Row>(one).get(run, ...keyOf(row));

    for (const replayed of replica.statement<Row>(all).iterate(run)) {
      const [stored, place] = [findIn(store, replayed), { table, row: keyOf(replayed).join('/') }];
      if (stored === undefined) yield { ...place, kind: 'missing' };
      for (const [column, value] of Object.entries(stored ?? {})) {
        if (value === replayed[column] || (table === 'runs' && UNPROJECTED.has(column))) continue;
        yield { ...place, kind: 'changed', column, stored: value, replayed: replayed[column] };
      }
    }
    for (const stored of store.statement<Row>(all).iterate(run)) {
      if (!findIn(replica, stored)) yield { table, row: keyOf(stored).join('/'), kind: 'extra' };
    }
  }
}
