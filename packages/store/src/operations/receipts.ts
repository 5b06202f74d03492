import type { Database } from '../database/database.ts';
import { readText, sha256 } from '../runs/texts.ts';

/** The fields that a run keeps as a text of JSON. */
const DOCUMENTS = new Set(['plan', 'result']);
const SHORT = 64;
const REFERENCE = /^@(text|json):(\w+)$/;

/**
 * Whatever `run` holds already, such as its reports, is saved as `@text:DIGEST` or `@json:DIGEST`. Those never change,
 * so the receipt stays as it was when the run goes on. A string's own leading `@` is doubled.
 */
export function saveReceipt(database: Database, id: string, receipt: object, run?: string): void {
  const digestOf = textFinder(database, run ?? null);
  const refer = (kind: 'text' | 'json', text: string): string | undefined => {
    const digest = digestOf(text);
    return digest && `@${kind}:${digest}`;
  };
  const packed = JSON.stringify(receipt, (key, value: unknown) => {
    const document =
      DOCUMENTS.has(key) && value !== undefined ? refer('json', JSON.stringify(value)) : undefined;
    if (document !== undefined || typeof value !== 'string') return document ?? value;
    return refer('text', value) ?? (value.startsWith('@') ? `@${value}` : value);
  });
  database
    .statement('UPDATE operations SET receipt = ?, receipt_run = ? WHERE id = ?')
    .run(packed, run ?? null, id);
}

/** Gives the digest of a text that the run holds. A large run's receipt has too many short strings to hash each. */
function textFinder(database: Database, run: string | null): (text: string) => string | undefined {
  // A UTF-16 unit is at most three bytes.
  const short = database.statement<[text: string, digest: string]>(
    'SELECT text, digest FROM texts WHERE run = ? AND octet_length(text) <= 3 * ?',
  );
  const digests = new Map(short.tuples(run, SHORT));
  const stored = database.statement<{ digest: string }>(
    'SELECT digest FROM texts WHERE run = ? AND digest = ?',
  );
  return (text) => (text.length <= SHORT ? digests.get(text) : stored.get(run, sha256(text))?.digest);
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
