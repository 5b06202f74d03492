import type { Database } from '../database/database.ts';
import { readRows } from '../database/queries.ts';

export interface OperationRow {
  id: string;
  command: string;
  fingerprint: string;
  /** The id reserved for the run that it creates. */
  newRun?: string;
}

export function readOperation(database: Database, id: string): OperationRow | undefined {
  const sql = 'SELECT id, command, fingerprint, new_run AS newRun FROM operations WHERE id = ?';
  return readRows<OperationRow>(database, [], sql, id)[0];
}

export function insertOperation(
  database: Database,
  { id, command, fingerprint, newRun }: OperationRow,
): void {
  database
    .statement(
      `INSERT INTO operations (id, command, fingerprint, new_run, facts, started_at) VALUES (?, ?, ?, ?, '{}', ?)`,
    )
    .run(id, command, fingerprint, newRun ?? null, Date.now());
}

/** Saves `value` under `name`, unless an earlier try of the operation saved one. Returns the saved value. */
export function saveFactOnce<Value>(database: Database, id: string, name: string, value: Value): Value {
  const update = database.statement<{ fact: string }>(
    `UPDATE operations SET facts = json_insert(facts, @path, json(@value)) WHERE id = @id
     RETURNING facts -> @path AS fact`,
  );
  const row = database.write(() => update.get({ id, path: `$.${name}`, value: JSON.stringify(value) }));
  return row === undefined ? value : (JSON.parse(row.fact) as Value);
}
