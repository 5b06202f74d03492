import { addUsage, type Usage } from '@farero/workflows';
import type { Database } from '../database/database.ts';

export type Values = Record<string, string | number | null | undefined>;

export function json(value: unknown): string | null {
  return value === undefined ? null : JSON.stringify(value);
}

/** The rows of one run. Table and column names come from source code alone; values are always bound. */
export class Tables {
  readonly #database: Database;
  readonly #run: string;

  constructor(database: Database, run: string) {
    this.#database = database;
    this.#run = run;
  }

  insert(table: string, values: Values): void {
    const columns = Object.keys(values);
    const sql = `INSERT INTO ${table} (run, ${columns.join(', ')}) VALUES (?${', ?'.repeat(columns.length)})`;
    this.#database.statement(sql).run(this.#run, ...Object.values(values));
  }

  update(table: string, values: Values, where: Values): void {
    const key = { [table === 'runs' ? 'id' : 'run']: this.#run, ...where };
    const sql = `UPDATE ${table} SET ${equals(values).join(', ')} WHERE ${equals(key).join(' AND ')}`;
    this.#database.statement(sql).run(...Object.values(values), ...Object.values(key));
  }

  setRun(values: Values): void {
    this.update('runs', values, {});
  }

  setTask(id: string, values: Values): void {
    this.update('tasks', values, { id });
  }

  setOpenAttempt(task: string, values: Values): void {
    this.update('attempts', values, { task, outcome: 'running' });
  }

  addUsage(task: string, number: number, usage: Usage): void {
    const before = this.#database
      .statement<{ run: string; attempt: string }>(
        `SELECT runs.usage AS run, attempts.usage AS attempt FROM attempts JOIN runs ON runs.id = attempts.run
         WHERE attempts.run = ? AND task = ? AND attempts.number = ?`,
      )
      .get(this.#run, task, number);
    if (before === undefined) throw new Error(`${task} has no attempt ${number}.`);
    const sum = (stored: string): Values => ({ usage: json(addUsage(JSON.parse(stored) as Usage, usage)) });
    this.setRun(sum(before.run));
    this.update('attempts', sum(before.attempt), { task, number });
  }
}

function equals(values: Values): string[] {
  return Object.keys(values).map((column) => `${column} = ?`);
}
