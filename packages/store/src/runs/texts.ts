import { hash } from 'node:crypto';
import type { TextRef } from '@farero/workflows';
import type { Database } from '../database/database.ts';

/** A text with the name that events know it by. */
export interface Text {
  ref: TextRef;
  text: string;
}

export function nameText(text: string): Text {
  return { ref: { digest: sha256(text), length: text.length }, text };
}

export function sha256(text: string): string {
  return hash('sha256', text);
}

export function saveText(database: Database, run: string, { ref, text }: Text): void {
  database.statement('INSERT OR IGNORE INTO texts VALUES (?, ?, ?)').run(run, ref.digest, text);
}

export function readText(database: Database, run: string, digest: string): string {
  const row = database
    .statement<{ text: string }>('SELECT text FROM texts WHERE run = ? AND digest = ?')
    .get(run, digest);
  if (row === undefined) throw new Error(`Run ${run} has lost its text ${digest}.`);
  return row.text;
}

/** The prompt and the report of each of a run's tasks, in one query. Null where the store has none. */
export function readTaskTexts(database: Database, run: string): Map<string, (string | null)[]> {
  const texts = database.statement<[task: string, prompt: string | null, report: string | null]>(
    `SELECT id, (SELECT text FROM texts WHERE run = tasks.run AND digest = prompt),
       (SELECT text FROM texts WHERE run = tasks.run AND digest = report)
     FROM tasks WHERE run = ?`,
  );
  return new Map(texts.tuples(run).map(([task, prompt, report]) => [task, [prompt, report]]));
}
