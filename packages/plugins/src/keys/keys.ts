import path from 'node:path';
import { FareroError, hasCode, own } from '@farero/base';
import { keysOfPackage, type Command, type Credential } from '@farero/manifest';
import {
  createHome,
  findKey,
  keyVersion,
  listKeyOwners,
  listKeys,
  readKey,
  removeKey,
  requireVersion,
  saveKey,
  withFileLock,
  type Engine,
  type SavedSetting,
  type SettingChange,
} from '@farero/store';
import { isOwnerOfPackage } from '../data/data-owner.ts';
import { missingKey, type Caller } from '../guide/availability.ts';
import { openUnverified } from '../revisions/open-package.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import { chooseDeclaredKey, chooseName } from './choose-key.ts';

/** What is shown of a key. Its value never is. */
export interface KeyStatus {
  key: string;
  description?: string;
  required: boolean;
  set: boolean;
  /** Where it is kept, if it is set. */
  store?: 'keychain' | 'file';
  file?: string;
}

interface KeyHolder {
  owner: string;
  credentials: Record<string, Credential>;
}

/** The declared keys, and any left over from an earlier revision or a removed pin. */
export async function listPackageKeys(engine: Engine, plugin: string): Promise<KeyStatus[]> {
  return statusesOf(engine, await findKeyHolder(engine, plugin));
}

export function setKey(
  engine: Engine,
  plugin: string,
  name: string | undefined,
  given: string,
): Promise<KeyStatus> {
  return withKeysLock(engine, () => setUnlocked(engine, plugin, name, given));
}

export function unsetKey(engine: Engine, plugin: string, name?: string): Promise<KeyStatus> {
  return withKeysLock(engine, () => unsetUnlocked(engine, plugin, name));
}

/** Changes take turns, so that none comes between an editor's check of a version and its save. */
function withKeysLock<Result>({ home }: Engine, change: () => Promise<Result>): Promise<Result> {
  createHome(home);
  return withFileLock(path.join(home.scratch, 'keys'), change);
}

async function setUnlocked(
  engine: Engine,
  plugin: string,
  name: string | undefined,
  given: string,
): Promise<KeyStatus> {
  // White space around a key comes from pasting it, and a server would reject it.
  const value = given.trim();
  const pinned = await openUnverified(engine, plugin);
  const { key, maxBytes } = chooseDeclaredKey(pinned, name);
  const hint = 'Give the key alone, as its issuer shows it. Nothing was changed.';
  if (value === '') throw new FareroError('refused', 'empty-key', `The value for ${key} is empty.`, { hint });
  if (!value.isWellFormed())
    throw new FareroError('refused', 'not-utf8', `The value for ${key} is not Unicode text.`, { hint });
  if (Buffer.byteLength(value) > maxBytes) {
    const message = `The value for ${key} is over its limit of ${maxBytes} bytes.`;
    throw new FareroError('refused', 'key-too-large', message, { hint });
  }
  await saveKey(engine, pinned.owner, key, value);
  return statusOf(await listPackageKeys(engine, plugin), plugin, key);
}

async function unsetUnlocked(engine: Engine, plugin: string, name?: string): Promise<KeyStatus> {
  const holder = await findKeyHolder(engine, plugin);
  const { key, description, required } = statusOf(statusesOf(engine, holder), plugin, name);
  await removeKey(engine, holder.owner, key);
  return { key, description, required, set: false };
}

/** For an editor. A version changes whenever its key is saved or removed. */
export async function listKeyVersions(
  engine: Engine,
  plugin: string,
): Promise<(KeyStatus & { version: string })[]> {
  const holder = await findKeyHolder(engine, plugin);
  return statusesOf(engine, holder).map((status) => ({
    ...status,
    version: keyVersion(engine, holder.owner, status.key),
  }));
}

/** Sets or removes a key, unless it has changed since it was seen. */
export async function changeKey(
  engine: Engine,
  plugin: string,
  key: string,
  { value, seen }: Omit<SettingChange<string>, 'project'>,
): Promise<SavedSetting> {
  const holder = await findKeyHolder(engine, plugin);
  const before = statusOf(statusesOf(engine, holder), plugin, key);
  return withKeysLock(engine, async () => {
    requireVersion(keyVersion(engine, holder.owner, key), seen);
    const after = await (value === undefined
      ? unsetUnlocked(engine, plugin, key)
      : setUnlocked(engine, plugin, key, value));
    return { file: (after.set ? after : before).file, version: keyVersion(engine, holder.owner, key) };
  });
}

export function keyChecker(engine: Engine): Caller['hasKey'] {
  return (owner, key) => findKey(engine, owner, key) !== undefined;
}

/** The values of the keys that a command asks for. An optional one that is not set is left out. */
export async function readCommandKeys(
  engine: Engine,
  pinned: PinnedPackage,
  command: Command,
): Promise<Record<string, string>> {
  const values = new Map<string, string>();
  for (const key of command.credentials) {
    const value = await readKey(engine, pinned.owner, key);
    if (value) values.set(key, value);
    else if (own(pinned.package.credentials, key)?.required) {
      const { code, reason, fix } = missingKey(pinned, key);
      throw new FareroError('refused', code, `The command did not start. ${reason}`, { hint: fix });
    }
  }
  return Object.fromEntries(values);
}

function statusOf(statuses: KeyStatus[], plugin: string, name: string | undefined): KeyStatus {
  const names = statuses.map(({ key }) => key);
  return statuses[names.indexOf(chooseName(plugin, names, name))] as KeyStatus;
}

/** The owner of the current revision's keys. If there is no revision, any owner of that name that still has keys. */
function findKeyHolder(engine: Engine, plugin: string): Promise<KeyHolder> {
  return openUnverified(engine, plugin).then(
    (pinned) => ({ owner: pinned.owner, credentials: keysOfPackage(pinned.package) }),
    (error: unknown) => {
      const isAbsent = hasCode(error, 'unknown-package', 'pin-not-synced');
      const owner = listKeyOwners(engine).find((other) => isOwnerOfPackage(other, plugin));
      if (isAbsent && owner !== undefined) return { owner, credentials: {} };
      throw error;
    },
  );
}

function statusesOf(engine: Engine, { owner, credentials }: KeyHolder): KeyStatus[] {
  return [...new Set([...Object.keys(credentials), ...listKeys(engine, owner)])].map((key) => {
    const { description, required = false } = own(credentials, key) ?? {};
    const place = findKey(engine, owner, key);
    return { key, description, required, set: place !== undefined, ...place };
  });
}
