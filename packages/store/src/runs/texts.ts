import { hash } from 'node:crypto';
import type { TextRef } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { readColumn } from '../database/queries.ts';

/** A text, with the reference to it that events hold. */
export interface Text {
  ref: TextRef;
  text: string;
}

export function hashText(text: string): Text {
  return { ref: { digest: sha256(text), length: text.length }, text };
}

export function sha256(text: string): string {
  return hash('sha256', text);
}

export function saveText(database: Database, run: string, { ref, text }: Text): void {
  database.statement('INSERT OR IGNORE INTO texts VALUES (?, ?, ?)').run(run, ref.digest, text);
}

export function findText(database: Database, run: string, digest: string): string | undefined {
  return readColumn(database, 'SELECT text FROM texts WHERE run = ? AND digest = ?', run, digest)[0];
}

export function readText(database: Database, run: string, digest: string): string {
  const text = findText(database, run, digest);
  if (text === undefined) throw new Error(`Run ${run} has lost its text ${digest}.`);
  return text;
}

/** The prompt and the report of each of a run's tasks, in one query. Null where the store has none. */
export function readTaskTexts(database: Database, run: string): Map<string, (string | null)[]> {
  const texts = database.statement<{ id: string; prompt: string | null; report: string | null }>(
    `SELECT id, (SELECT text FROM texts WHERE run = tasks.run AND digest = prompt) AS prompt,
       (SELECT text FROM texts WHERE run = tasks.run AND digest = report) AS report
     FROM tasks WHERE run = ?`,
  );
  return new Map(texts.all(run).map(({ id, prompt, report }) => [id, [prompt, report]]));
}
