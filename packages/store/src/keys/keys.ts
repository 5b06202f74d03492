// A key's owner is its package's name, with a suffix for any source but the first. The column `package` holds it.
import { readFileSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, replaceFile } from '@farero/base';
import type { Database } from '../database/database.ts';
import { readColumn, writeOne } from '../database/queries.ts';
import type { Store } from '../engine.ts';
import type { Home } from '../home.ts';
import { makeFolder } from '../make-folder.ts';
import { explainStoreFailure } from '../store-failure.ts';
import { choosesKeychain, withKeychain } from './keychain.ts';

export type KeyPlace = { store: 'keychain' } | { store: 'file'; file: string };

/** Where a key is kept, if it is set. This never asks the keychain. */
export function findKey({ home, database }: Store, owner: string, name: string): KeyPlace | undefined {
  const account = accountOf(database, owner, name);
  return account === undefined ? undefined : placeOf(account, fileOf(home, owner, name));
}

/** A text that changes whenever the key is saved or removed. It tells nothing of the value, and never asks the keychain. */
export function keyVersion(store: Store, owner: string, name: string): string {
  const place = findKey(store, owner, name);
  if (place === undefined) return 'unset';
  const file = place.store === 'file' ? place.file : stampOf(store.home, owner, name);
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  return [place.store, stats?.ino, stats?.mtimeNs].join(' ');
}

export function listKeyOwners({ database }: Store): string[] {
  return readColumn(database, 'SELECT DISTINCT package FROM keys ORDER BY package');
}

/** The names of an owner's keys that are set. */
export function listKeys({ database }: Store, owner: string): string[] {
  return readColumn(database, 'SELECT name FROM keys WHERE package = ? ORDER BY name', owner);
}

export async function saveKey(store: Store, owner: string, name: string, value: string): Promise<KeyPlace> {
  const { home, database } = store;
  const file = fileOf(home, owner, name);
  const earlier = accountOf(database, owner, name);
  // The account names the home folder, because all homes share one keychain.
  const wanted = earlier ?? `${owner}/${name} (${home.folder})`;
  const account = (await choosesKeychain(wanted)) ? wanted : null;
  if (account === null) await writeKeyFile(file, value);
  else {
    await withKeychain(account, (entry) => entry.setPassword(value));
    await writeKeyFile(stampOf(home, owner, name), '');
  }
  writeOne(
    database,
    'INSERT OR REPLACE INTO keys (package, name, account) VALUES (?, ?, ?)',
    owner,
    name,
    account,
  );

  if (account !== null) await rm(file, { force: true });
  // A failure is ignored: a key is usually moved to a file because the keychain is out of reach.
  else if (typeof earlier === 'string') await deleteFromKeychain(earlier).catch(() => undefined);
  return placeOf(account, file);
}

/** Undefined if it is not set, or was deleted by other means. */
export async function readKey(store: Store, owner: string, name: string): Promise<string | undefined> {
  const account = accountOf(store.database, owner, name);
  if (account === undefined) return undefined;
  if (account !== null) return (await withKeychain(account, (entry) => entry.getPassword())) ?? undefined;
  return readKeyFile(store, owner, name);
}

/** Undefined unless the key is kept in a file. */
export function readKeyFile({ home }: Store, owner: string, name: string): string | undefined {
  const file = fileOf(home, owner, name);
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw explainStoreFailure(file, error);
  }
}

/** The row is deleted last, so that a key whose value could not be deleted is still listed. */
export async function removeKey({ home, database }: Store, owner: string, name: string): Promise<void> {
  const account = accountOf(database, owner, name);
  if (typeof account === 'string') await deleteFromKeychain(account);
  for (const file of [fileOf(home, owner, name), stampOf(home, owner, name)]) await rm(file, { force: true });
  writeOne(database, 'DELETE FROM keys WHERE package = ? AND name = ?', owner, name);
}

/** Null for a key in a file, and undefined for one that is not set. */
function accountOf(database: Database, owner: string, name: string): string | null | undefined {
  const sql = 'SELECT account FROM keys WHERE package = ? AND name = ?';
  return readColumn<string | null>(database, sql, owner, name)[0];
}

function placeOf(account: string | null, file: string): KeyPlace {
  return account === null ? { store: 'file', file } : { store: 'keychain' };
}

function fileOf(home: Home, owner: string, name: string): string {
  return path.join(home.keys, owner, name);
}

/** An empty file that is replaced whenever the key is saved in the keychain. */
function stampOf(home: Home, owner: string, name: string): string {
  return path.join(home.keyStamps, owner, name);
}

async function writeKeyFile(file: string, value: string): Promise<void> {
  try {
    makeFolder(path.dirname(file));
    await replaceFile(file, Buffer.from(value), 0o600);
  } catch (error) {
    throw explainStoreFailure(file, error);
  }
}

function deleteFromKeychain(account: string): Promise<boolean> {
  return withKeychain(account, (entry) => entry.deleteCredential());
}
