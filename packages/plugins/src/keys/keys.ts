import { codeOf, FareroError, own } from '@farero/base';
import type { Command, Credential } from '@farero/manifest';
import { findKey, listKeys, readKey, removeKey, saveKey } from '@farero/store';
import type { PluginContext } from '../context.ts';
import { missingKey, type Caller } from '../guide/availability.ts';
import { openDeclared } from '../open.ts';
import type { PinnedPackage } from '../pinned-package.ts';
import { chooseKey, chooseName } from './choose-key.ts';

/** All that is ever shown of a key. */
export interface KeyStatus {
  key: string;
  description?: string;
  required: boolean;
  set: boolean;
  /** Where it is kept, if it is set. */
  store?: 'keychain' | 'file';
  file?: string;
}

/** The declared keys, and any that an earlier revision, or a pin that is gone, has left. */
export async function listPackageKeys(context: PluginContext, plugin: string): Promise<KeyStatus[]> {
  const stored = listKeys(context, plugin);
  const credentials = await openDeclared(context, plugin).then(
    (pinned) => pinned.package.credentials,
    (error: unknown): Record<string, Credential> => {
      const isAbsent = ['unknown-package', 'pin-not-synced'].includes(codeOf(error) ?? '');
      if (isAbsent && stored.length > 0) return {};
      throw error;
    },
  );
  return [...new Set([...Object.keys(credentials), ...stored])].map((key) => {
    const { description, required = false } = own(credentials, key) ?? {};
    const place = findKey(context, plugin, key);
    return { key, description, required, set: place !== undefined, ...place };
  });
}

export async function setKey(
  context: PluginContext,
  plugin: string,
  name: string | undefined,
  value: string,
): Promise<KeyStatus> {
  const { key, maxBytes } = await chooseKey(context, plugin, name);
  const hint = 'Give the key alone, as its issuer shows it. Nothing was changed.';
  if (value.trim() === '')
    throw new FareroError('refused', 'empty-key', `The value for ${key} is empty.`, { hint });
  if (!value.isWellFormed())
    throw new FareroError('refused', 'not-utf8', `The value for ${key} is not Unicode text.`, { hint });
  if (Buffer.byteLength(value) > maxBytes) {
    const message = `The value for ${key} is over its limit of ${maxBytes} bytes.`;
    throw new FareroError('refused', 'key-too-large', message, { hint });
  }
  await saveKey(context, plugin, key, value);
  return statusOf(await listPackageKeys(context, plugin), plugin, key);
}

export async function unsetKey(context: PluginContext, plugin: string, name?: string): Promise<KeyStatus> {
  const { key, description, required } = statusOf(await listPackageKeys(context, plugin), plugin, name);
  await removeKey(context, plugin, key);
  return { key, description, required, set: false };
}

export function keyChecker(context: PluginContext): Caller['hasKey'] {
  return (plugin, key) => findKey(context, plugin, key) !== undefined;
}

/** The values of the keys that a command asks for. An optional one that is not set is left out. */
export async function readCommandKeys(
  context: PluginContext,
  { name: plugin, package: { credentials } }: PinnedPackage,
  command: Command,
): Promise<Record<string, string>> {
  const values = new Map<string, string>();
  for (const key of command.credentials) {
    const value = await readKey(context, plugin, key);
    if (value) values.set(key, value);
    else if (own(credentials, key)?.required) {
      const { code, reason, fix } = missingKey(plugin, key);
      throw new FareroError('refused', code, `The command did not start. ${reason}`, { hint: fix });
    }
  }
  return Object.fromEntries(values);
}

function statusOf(statuses: KeyStatus[], plugin: string, name: string | undefined): KeyStatus {
  const names = statuses.map(({ key }) => key);
  return statuses[names.indexOf(chooseName(plugin, names, name))] as KeyStatus;
}
