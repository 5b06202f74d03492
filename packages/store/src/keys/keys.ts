import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, replaceFile } from '@farero/base';
import type { Database } from '../database/database.ts';
import type { Home } from '../home.ts';
import { makeFolder } from '../make-folder.ts';
import { explainStoreFailure } from '../store-failure.ts';
import { choosesKeychain, withKeychain } from './keychain.ts';

export type KeyPlace = { store: 'keychain' } | { store: 'file'; file: string };

interface Keys {
  home: Home;
  database: Database;
}

/** Where a key is kept, if it is set. This never asks the keychain. */
export function findKey({ home, database }: Keys, plugin: string, name: string): KeyPlace | undefined {
  const account = accountOf(database, plugin, name);
  return account === undefined ? undefined : placeOf(account, fileOf(home, plugin, name));
}

/** The names of a package's keys that are set. */
export function listKeys({ database }: Keys, plugin: string): string[] {
  const select = database.statement<{ name: string }>(
    'SELECT name FROM keys WHERE package = ? ORDER BY name',
  );
  return select.all(plugin).map(({ name }) => name);
}

export async function saveKey(keys: Keys, plugin: string, name: string, value: string): Promise<KeyPlace> {
  const { home, database } = keys;
  const file = fileOf(home, plugin, name);
  const earlier = accountOf(database, plugin, name);
  // Home folders share a keychain, and must not share keys.
  const wanted = earlier ?? `${plugin}/${name} (${home.folder})`;
  const account = (await choosesKeychain(wanted)) ? wanted : null;
  if (account === null) await writeKeyFile(file, value);
  else await withKeychain(account, (entry) => entry.setPassword(value));
  const save = database.statement('INSERT OR REPLACE INTO keys (package, name, account) VALUES (?, ?, ?)');
  database.write(() => save.run(plugin, name, account));

  if (account !== null) await rm(file, { force: true });
  // A keychain that is out of reach is the usual reason to move a key to a file.
  else if (typeof earlier === 'string') await deleteFromKeychain(earlier).catch(() => undefined);
  return placeOf(account, file);
}

/** Undefined if it is not set, or was deleted by other means. */
export async function readKey(keys: Keys, plugin: string, name: string): Promise<string | undefined> {
  const account = accountOf(keys.database, plugin, name);
  if (account === undefined) return undefined;
  if (account !== null) return (await withKeychain(account, (entry) => entry.getPassword())) ?? undefined;
  return readKeyFile(keys, plugin, name);
}

/** Undefined unless the key is kept in a file. */
export function readKeyFile({ home }: Keys, plugin: string, name: string): string | undefined {
  const file = fileOf(home, plugin, name);
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw explainStoreFailure(file, error);
  }
}

/** The row goes last, so that a value which could not be deleted is still listed. */
export async function removeKey({ home, database }: Keys, plugin: string, name: string): Promise<void> {
  const account = accountOf(database, plugin, name);
  if (typeof account === 'string') await deleteFromKeychain(account);
  await rm(fileOf(home, plugin, name), { force: true });
  const remove = database.statement('DELETE FROM keys WHERE package = ? AND name = ?');
  database.write(() => remove.run(plugin, name));
}

/** Null for a key in a file, and undefined for one that is not set. */
function accountOf(database: Database, plugin: string, name: string): string | null | undefined {
  return database
    .statement<{ account: string | null }>('SELECT account FROM keys WHERE package = ? AND name = ?')
    .get(plugin, name)?.account;
}

function placeOf(account: string | null, file: string): KeyPlace {
  return account === null ? { store: 'file', file } : { store: 'keychain' };
}

function fileOf(home: Home, plugin: string, name: string): string {
  return path.join(home.folder, 'keys', plugin, name);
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
