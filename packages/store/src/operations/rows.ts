import type { Database } from '../database/database.ts';
import { decodeRow } from '../runs/decode-row.ts';

export interface OperationRow {
  id: string;
  command: string;
  fingerprint: string;
  /** The id reserved for the run that it creates. */
  newRun?: string;
}

export function readOperation(database: Database, id: string): OperationRow | undefined {
  const row = database
    .statement<object>('SELECT id, command, fingerprint, new_run AS newRun FROM operations WHERE id = ?')
    .get(id);
  return row && (decodeRow(row, []) as OperationRow);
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

/** Saves `value` unless the operation has a fact of that name, and gives the one that it then has. */
export function keepFact<Value>(database: Database, id: string, name: string, value: Value): Value {
  const update = database.statement<{ fact: string }>(
    `UPDATE operations SET facts = json_insert(facts, @path, json(@value)) WHERE id = @id
     RETURNING facts -> @path AS fact`,
  );
  const row = database.write(() => update.get({ id, path: `$.${name}`, value: JSON.stringify(value) }));
  return row === undefined ? value : (JSON.parse(row.fact) as Value);
}
