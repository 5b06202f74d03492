import { FareroError, quote, suggest } from '@farero/base';
import { deleteDirectory, listDirectories, saveDirectory, type Directory, type Engine } from '@farero/store';
import { parseAddress } from '../address.ts';
import { isWithdrawn, preferredEntry } from './entries.ts';
import type { Entry } from './index.schema.ts';
import { fetchIndex, publicKeyOf } from './read-index.ts';

const ADD_HINT = 'Add one: farero plugins directory add NAME URL --key ID=KEY';

export interface ListedPackage {
  name: string;
  version: string;
  description?: string;
  /** What to give to `install`. */
  source: string;
}

/** Saves a directory once its index has been verified. To add one again replaces its address and keys. */
export async function addDirectory(
  { database }: Engine,
  { name, url, keys }: Omit<Directory, 'sequence'>,
): Promise<Directory> {
  if (!/^[a-z0-9][a-z0-9.-]{0,63}$/.test(name)) {
    throw new FareroError('usage', 'invalid-name', `${quote(name)} cannot be the name of a directory.`, {
      hint: 'Use up to 64 of a-z, 0-9, hyphens and dots, starting with a letter or digit.',
    });
  }
  for (const key of keys) publicKeyOf(key);
  const directory = { name, url: parseAddress(url).href, keys };
  const { sequence } = await fetchIndex(database, directory);
  saveDirectory(database, { ...directory, sequence });
  return { ...directory, sequence };
}

export function removeDirectory(engine: Engine, name: string): void {
  deleteDirectory(engine.database, requireDirectory(engine, name).name);
}

export function requireDirectory({ database }: Engine, name: string): Directory {
  const directories = listDirectories(database);
  const found = directories.find((directory) => directory.name === name);
  if (found !== undefined) return found;
  const names = directories.map((directory) => directory.name);
  throw new FareroError('usage', 'unknown-directory', `No directory is named ${quote(name)}.`, {
    hint: suggest(name, names, ADD_HINT),
  });
}

/** The listed packages whose name or description has every word of `text`. */
export async function searchDirectories({ database }: Engine, text = ''): Promise<ListedPackage[]> {
  const directories = listDirectories(database);
  if (directories.length === 0) {
    throw new FareroError('refused', 'no-directory', 'There is no directory to search.', { hint: ADD_HINT });
  }
  const words = text.toLowerCase().split(/\s+/);
  const found: ListedPackage[] = [];
  for (const directory of directories) {
    const { entries } = await fetchIndex(database, directory);
    for (const { id, name, version, description } of preferredEntries(entries)) {
      const about = [id, name, description].join(' ').toLowerCase();
      const source = `directory:${directory.name}/${name}`;
      if (words.every((word) => about.includes(word))) found.push({ name, version, description, source });
    }
  }
  return found.sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

function preferredEntries(entries: readonly Entry[]): Entry[] {
  const best = new Map<string, Entry>();
  for (const entry of entries.filter((listed) => !isWithdrawn(listed))) {
    best.set(entry.name, preferredEntry([best.get(entry.name) ?? entry, entry]) ?? entry);
  }
  return [...best.values()];
}
