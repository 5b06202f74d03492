import { sign } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { codeOf, FareroError, messageOf, quote, replaceFile, suggest, type ErrorCode } from '@farero/base';
import type { TrustedKey } from '@farero/store';
import { parseAddress } from '../address.ts';
import { isWithdrawn } from './entries.ts';
import type { Entry, Index } from './index.schema.ts';
import { listArchives, releaseOf } from './list-archives.ts';
import { MAX_INDEX_BYTES, parseEnvelope, parseIndex } from './read-index.ts';
import { openSigningKey } from './signing-key.ts';

const INDEX = 'index.json';
const DAY_MS = 86_400_000;
const MAX_DAYS = 3650;

export interface SignOptions {
  /** Where the folder is served. */
  url: string;
  /** The file of the private key. It is made if neither it nor an index exists. */
  key: string;
  /** Until the index expires. Default: 90. */
  days?: number;
  /** Each is `NAME@VERSION`. They stay withdrawn in later indexes. */
  withdraw?: string[];
}

export interface SignedIndex {
  path: string;
  url: string;
  key: TrustedKey;
  keyCreated: boolean;
  sequence: number;
  /** ISO 8601. */
  expiresAt: string;
  entries: { name: string; version: string; withdrawn: boolean }[];
}

/** Writes the signed index of the archives in a folder. Paths are taken from the working folder. */
export async function signDirectory(given: string, options: SignOptions): Promise<SignedIndex> {
  try {
    return await signFolder(await requireFolder(given), options);
  } catch (cause) {
    if (cause instanceof FareroError || codeOf(cause) === undefined) throw cause;
    throw new FareroError(
      'failed',
      'unwritable',
      `The index of ${given} was not written: ${messageOf(cause)}.`,
      {
        hint: 'Check the permissions and the free space.',
        cause,
      },
    );
  }
}

async function signFolder(folder: string, options: SignOptions): Promise<SignedIndex> {
  const { days = 90, withdraw = [] } = options;
  if (days > MAX_DAYS)
    throw refusal('invalid-days', `${days} days is too long.`, `Give at most ${MAX_DAYS}.`);
  const base = parseAddress(options.url);
  base.pathname = base.pathname.replace(/\/(index\.json)?$|$/, '/');
  const file = path.join(folder, INDEX);
  const earlier = existsSync(file) ? parseIndex(parseEnvelope(await readFile(file), file), file) : undefined;
  if (earlier !== undefined && !existsSync(options.key)) {
    const message = `There is no key at ${options.key}, and nobody who uses ${file} would trust a new one.`;
    const hint =
      'Name the key that signed it. To change keys, make one with openssl genpkey -algorithm ed25519.';
    throw refusal('no-such-key', message, hint);
  }
  const entries = applyWithdrawals(await listArchives(folder, base), earlier?.entries ?? [], withdraw);
  if (entries.length === 0 && earlier === undefined) {
    throw refusal('no-archives', `${folder} holds no .tgz file.`, 'Put one there with farero plugins pack.');
  }

  const key = await openSigningKey(path.resolve(options.key), folder);
  const now = Date.now();
  // The clock keeps the sequence rising in a build job that starts without the last index.
  const sequence = Math.max((earlier?.sequence ?? 0) + 1, Math.floor(now / 1000));
  const index: Index = { version: 1, sequence, expiresAt: now + days * DAY_MS, entries };
  const payload = Buffer.from(JSON.stringify(index));
  const signatures = [
    { keyId: key.trusted.id, signature: sign(null, payload, key.privateKey).toString('base64') },
  ];
  const bytes = Buffer.from(`${JSON.stringify({ payload: payload.toString('base64'), signatures })}\n`);
  if (bytes.length > MAX_INDEX_BYTES) {
    const message = `The index would be over the limit of ${MAX_INDEX_BYTES / 2 ** 20} MiB.`;
    throw refusal('index-too-large', message, 'Remove old archives.');
  }
  await replaceFile(file, bytes, 0o644);
  return {
    path: file,
    url: new URL(INDEX, base).href,
    key: key.trusted,
    keyCreated: key.created,
    sequence,
    expiresAt: new Date(index.expiresAt).toISOString(),
    entries: entries.map((entry) => ({
      name: entry.name,
      version: entry.version,
      withdrawn: isWithdrawn(entry),
    })),
  };
}

/** A withdrawn entry stays listed after its archive has gone, so that people are told why. */
function applyWithdrawals(present: Entry[], earlier: Entry[], asked: string[]): Entry[] {
  const known = new Map([...earlier, ...present].map((entry) => [releaseOf(entry), entry]));
  const entries = new Map(present.map((entry) => [releaseOf(entry), entry]));
  for (const release of [...earlier.filter(isWithdrawn).map(releaseOf), ...asked]) {
    const entry = known.get(release);
    if (entry === undefined) {
      throw new FareroError('usage', 'not-listed', `The directory has no ${quote(release)} to withdraw.`, {
        hint: suggest(release, [...known.keys()], 'Write it as NAME@VERSION.'),
      });
    }
    entries.set(release, { ...entry, withdrawn: true });
  }
  return [...entries.values()];
}

async function requireFolder(given: string): Promise<string> {
  if ((await stat(given).catch(() => undefined))?.isDirectory()) return realpath(given);
  throw new FareroError('usage', 'no-such-folder', `There is no folder at ${given}.`, {
    hint: 'Name the folder that holds the archives.',
  });
}

function refusal(code: ErrorCode, message: string, hint: string): FareroError {
  return new FareroError('refused', code, message, { hint });
}
