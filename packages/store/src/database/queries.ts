import type { Database } from './database.ts';

/** The first column of each row. */
export function readColumn<Value = string>(database: Database, sql: string, ...values: unknown[]): Value[] {
  const rows = database.statement<Record<string, Value>>(sql).all(...values);
  return rows.map((row) => Object.values(row)[0] as Value);
}

/** Rows with their JSON columns parsed, and their NULL columns left out. */
export function readRows<Row>(
  database: Database,
  jsonColumns: readonly (keyof Row)[],
  sql: string,
  ...values: unknown[]
): Row[] {
  const rows = database.statement<Record<keyof Row, unknown>>(sql).all(...values);
  return rows.map((row) => {
    const decoded: Partial<typeof row> = {};
    for (const name in row) {
      const value = row[name];
      if (value === null) continue;
      decoded[name] = jsonColumns.includes(name) ? (JSON.parse(value as string) as unknown) : value;
    }
    return decoded as Row;
  });
}

/** Runs one statement as a transaction, and tells whether it changed any row. */
export function writeOne(database: Database, sql: string, ...values: unknown[]): boolean {
  return database.write(() => database.statement(sql).run(...values)).changes > 0;
}
