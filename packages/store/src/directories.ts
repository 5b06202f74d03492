import type { Database } from './database/database.ts';
import { readColumn, readRows, writeOne } from './database/queries.ts';

export interface TrustedKey {
  id: string;
  /** The 32 bytes of an Ed25519 key, in base64. */
  publicKey: string;
}

/** A signed list of packages that the user trusts. */
export interface Directory {
  name: string;
  url: string;
  keys: TrustedKey[];
  /** The highest sequence number that its index has had. */
  sequence: number;
}

export function listDirectories(database: Database): Directory[] {
  return readRows<Directory>(
    database,
    ['keys'],
    'SELECT name, url, keys, sequence FROM directories ORDER BY name',
  );
}

/** Adds a directory, or replaces its address and keys. Its sequence never goes down. */
export function saveDirectory(database: Database, { name, url, keys, sequence }: Directory): void {
  writeOne(
    database,
    `INSERT INTO directories (name, url, keys, sequence) VALUES (@name, @url, @keys, @sequence)
         ON CONFLICT (name) DO UPDATE SET url = @url, keys = @keys, sequence = max(sequence, @sequence)`,
    { name, url, keys: JSON.stringify(keys), sequence },
  );
}

/** Records a sequence, and gives the highest that any process has seen. */
export function raiseSequence(database: Database, name: string, sequence: number): number {
  const sql = 'UPDATE directories SET sequence = max(sequence, ?) WHERE name = ? RETURNING sequence';
  return database.write(() => readColumn<number>(database, sql, sequence, name))[0] ?? sequence;
}

export function deleteDirectory(database: Database, name: string): void {
  writeOne(database, 'DELETE FROM directories WHERE name = ?', name);
}
