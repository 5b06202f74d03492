import { FareroError, own, suggest } from '@farero/base';
import { keysOfPackage } from '@farero/manifest';
import type { Engine } from '@farero/store';
import { openUnverified } from '../revisions/open-package.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';

/** Caps the limit that a package declares. */
const MAX_KEY_BYTES = 64 * 1024;

export interface ChosenKey {
  key: string;
  description?: string;
  maxBytes: number;
}

/** The declared key that `key` names. It may be left out if the package declares just one. */
export async function chooseKey(engine: Engine, plugin: string, key?: string): Promise<ChosenKey> {
  return chooseDeclaredKey(await openUnverified(engine, plugin), key);
}

export function chooseDeclaredKey({ name, package: pack }: PinnedPackage, key?: string): ChosenKey {
  const credentials = keysOfPackage(pack);
  const chosen = chooseName(name, Object.keys(credentials), key);
  const { description, maxBytes = 0 } = own(credentials, chosen) ?? {};
  return { key: chosen, description, maxBytes: Math.min(maxBytes, MAX_KEY_BYTES) };
}

/** The refusal does not repeat `key`, since a person may have typed the value in its place. */
export function chooseName(plugin: string, names: readonly string[], key: string | undefined): string {
  const chosen = names.find((name) => (key === undefined ? names.length === 1 : name === key));
  if (chosen !== undefined) return chosen;
  const message =
    key === undefined && names.length > 0
      ? `${plugin} has several keys, so one must be named.`
      : `${plugin} has no such key.`;
  const choices = names.length > 0 ? suggest(key ?? '', names, '') : 'It declares none.';
  throw new FareroError('usage', 'unknown-key', message, {
    hint: `${choices} A key's value is never an argument: it is asked for, or read from stdin.`,
  });
}
