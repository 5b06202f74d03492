import type { Database } from '@farero/store';

const BY_ID = ['texts', 'events', 'tasks', 'attempts'];

/** Copies a played run under other ids. No hash covers a run's id, so each copy has a sound journal. */
export function copyRun(database: Database, id: string, copies: string[]): void {
  const columnsOf = (table: string): string =>
    database
      .statement<{ name: string }>(`SELECT name FROM pragma_table_info(?) WHERE cid > ?`)
      .all(table, table === 'runs' ? 1 : 0)
      .map(({ name }) => `source.${name}`)
      .join(', ');
  const insert = (table: string, key: string, from: string): void => {
    const sql = `INSERT INTO ${table} SELECT ${key}, ${columnsOf(table)} FROM json_each(?) AS copy CROSS JOIN ${from}`;
    database.statement(sql).run(JSON.stringify(copies), id);
  };
  insert('runs', 'NULL, copy.value', 'runs AS source WHERE source.id = ?');
  for (const table of BY_ID) insert(table, 'copy.value', `${table} AS source WHERE source.run = ?`);
  for (const table of ['run_labels', 'search_backlog']) {
    const from = `${table} AS source WHERE source.number = (SELECT number FROM runs WHERE id = ?)`;
    insert(table, '(SELECT number FROM runs WHERE id = copy.value)', from);
  }
}
