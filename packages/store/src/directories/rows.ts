import type { Database } from '../database/database.ts';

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
  /** The highest that its index has had. */
  sequence: number;
}

export function listDirectories(database: Database): Directory[] {
  return database
    .statement<Omit<Directory, 'keys'> & { keys: string }>(
      'SELECT name, url, keys, sequence FROM directories ORDER BY name',
    )
    .all()
    .map((row) => ({ ...row, keys: JSON.parse(row.keys) as TrustedKey[] }));
}

/** Adds a directory, or replaces its address and keys. Its sequence never goes down. */
export function saveDirectory(database: Database, { name, url, keys, sequence }: Directory): void {
  database.write(() =>
    database
      .statement(
        `INSERT INTO directories (name, url, keys, sequence) VALUES (@name, @url, @keys, @sequence)
         ON CONFLICT (name) DO UPDATE SET url = @url, keys = @keys, sequence = max(sequence, @sequence)`,
      )
      .run({ name, url, keys: JSON.stringify(keys), sequence }),
  );
}

/** Records a sequence, and gives the highest that any process has seen. */
export function raiseSequence(database: Database, name: string, sequence: number): number {
  const row = database.write(() =>
    database
      .statement<{ sequence: number }>(
        'UPDATE directories SET sequence = max(sequence, ?) WHERE name = ? RETURNING sequence',
      )
      .get(sequence, name),
  );
  return row?.sequence ?? sequence;
}

export function deleteDirectory(database: Database, name: string): void {
  database.write(() => database.statement('DELETE FROM directories WHERE name = ?').run(name));
}
