import type { Database } from '../database/database.ts';
import { readText, sha256 } from '../runs/texts.ts';

/** The fields that a run keeps as a text of JSON. */
const DOCUMENTS = new Set(['plan', 'result']);
const REFERENCE = /^@(text|json):(\w+)$/;

/**
 * Whatever `run` holds already, such as its reports, is saved as `@text:DIGEST` or `@json:DIGEST`. Those never change,
 * so the receipt stays as it was when the run goes on. A string's own leading `@` is doubled.
 */
export function saveReceipt(database: Database, id: string, receipt: object, run?: string): void {
  const rows = database
    .statement<{ digest: string }>('SELECT digest FROM texts WHERE run = ?')
    .all(run ?? null);
  const digests = new Set(rows.map(({ digest }) => digest));
  const refer = (kind: 'text' | 'json', text: string): string | undefined => {
    const digest = sha256(text);
    return digests.has(digest) ? `@${kind}:${digest}` : undefined;
  };
  const packed = JSON.stringify(receipt, (key, value: unknown) => {
    const document =
      DOCUMENTS.has(key) && value !== undefined ? refer('json', JSON.stringify(value)) : undefined;
    if (document !== undefined || typeof value !== 'string') return document ?? value;
    return refer('text', value) ?? value.replace(/^@/, '@@');
  });
  database
    .statement('UPDATE operations SET receipt = ?, receipt_run = ? WHERE id = ?')
    .run(packed, run ?? null, id);
}

export function readReceipt(database: Database, id: string): object | undefined {
  const row = database
    .statement<{ receipt: string; run: string | null }>(
      'SELECT receipt, receipt_run AS run FROM operations WHERE id = ? AND receipt IS NOT NULL',
    )
    .get(id);
  if (row === undefined) return undefined;
  return JSON.parse(row.receipt, (_key, value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    const [, kind, digest] = REFERENCE.exec(value) ?? [];
    if (digest === undefined || row.run === null) return value.replace(/^@@/, '@');
    const text = readText(database, row.run, digest);
    return kind === 'json' ? JSON.parse(text) : text;
  }) as object;
}
