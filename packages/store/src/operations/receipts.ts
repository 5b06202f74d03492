import type { Database } from '../database/database.ts';
import { readText, sha256 } from '../runs/texts.ts';

/** The receipt's fields that the run also stores, as JSON texts. */
const DOCUMENTS = new Set(['plan', 'result']);
/** A text up to this length is saved inline, since a reference would be no shorter. */
const DIGEST_LENGTH = 64;
const REFERENCE = /^@(text|json):(\w+)$/;
const TASKS = '@tasks';

/** The run that a receipt quotes. */
interface QuotedRun {
  id: string;
  endedAt?: string;
  tasks: unknown[];
}

/**
 * Stores a receipt without a second copy of what `run` holds, such as its reports: those become `@text:DIGEST` or
 * `@json:DIGEST`, and an ended run's tasks become `@tasks`. None of these can change, so neither does the receipt.
 * A string's own leading `@` is doubled.
 */
export function saveReceipt(database: Database, id: string, receipt: object, run?: QuotedRun): void {
  const stored = database.statement('SELECT 1 FROM texts WHERE run = ? AND digest = ?');
  const refer = (kind: 'text' | 'json', text: string): string | undefined => {
    if (text.length <= DIGEST_LENGTH) return undefined;
    const digest = sha256(text);
    return stored.get(run?.id ?? null, digest) === undefined ? undefined : `@${kind}:${digest}`;
  };
  const packed = JSON.stringify(receipt, (key, value: unknown) => {
    if (run?.endedAt !== undefined && value === run.tasks) return TASKS;
    const document =
      DOCUMENTS.has(key) && value !== undefined ? refer('json', JSON.stringify(value)) : undefined;
    if (document !== undefined || typeof value !== 'string') return document ?? value;
    return refer('text', value) ?? (value.startsWith('@') ? `@${value}` : value);
  });
  database
    .statement('UPDATE operations SET receipt = ?, receipt_run = ? WHERE id = ?')
    .run(packed, run?.id ?? null, id);
}

export function readReceipt(
  database: Database,
  id: string,
  tasksOf: (run: string) => unknown[],
): object | undefined {
  const row = database
    .statement<{ receipt: string; run: string | null }>(
      'SELECT receipt, receipt_run AS run FROM operations WHERE id = ? AND receipt IS NOT NULL',
    )
    .get(id);
  if (row === undefined) return undefined;
  return JSON.parse(row.receipt, (_key, value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    if (value === TASKS && row.run !== null) return tasksOf(row.run);
    const [, kind, digest] = REFERENCE.exec(value) ?? [];
    if (digest === undefined || row.run === null) return value.replace(/^@@/, '@');
    const text = readText(database, row.run, digest);
    return kind === 'json' ? JSON.parse(text) : text;
  }) as object;
}
