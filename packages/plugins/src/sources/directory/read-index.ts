import { createPublicKey, verify, type KeyObject } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { FareroError, quote, readDocument, type Validator } from '@farero/base';
import { raiseSequence, type Database, type Directory, type TrustedKey } from '@farero/store';
import { download } from '../download.ts';
import type { Envelope, Index } from './index.schema.ts';
import { validateEnvelope, validateIndex } from './index.validators.ts';

export const MAX_INDEX_BYTES = 8 * 2 ** 20;

/** A directory's index as it is now: signed by a trusted key, in date, and no older than any seen before. */
export async function fetchIndex(database: Database, directory: Omit<Directory, 'sequence'>): Promise<Index> {
  const { name, url, keys } = directory;
  const subject = `The index of the directory ${name} (${url})`;
  const envelope = parseEnvelope(await buffer(download(new URL(url), MAX_INDEX_BYTES)), subject);
  if (!isSigned(envelope, keys)) {
    const ids = keys.map(({ id }) => id).join(', ');
    throw new FareroError('refused', 'bad-signature', `${subject} has no valid signature by ${ids}.`, {
      hint: 'Ask its publisher. If the key has changed, add the directory again with the new one.',
    });
  }
  const index = parseIndex(envelope, subject);
  if (index.expiresAt <= Date.now()) {
    const message = `${subject} expired at ${new Date(index.expiresAt).toISOString()}.`;
    throw new FareroError('refused', 'index-expired', message, {
      hint: 'Check your clock, then ask its publisher to sign it again.',
    });
  }
  const highest = raiseSequence(database, name, index.sequence);
  if (index.sequence >= highest) return index;
  const message = `${subject} has the sequence ${index.sequence}, and ${highest} has been seen, so it is an old copy.`;
  throw new FareroError('refused', 'index-replayed', message, {
    hint: 'Try again later. Only if its publisher has started afresh, remove the directory and add it again.',
  });
}

export function parseEnvelope(bytes: Uint8Array, subject: string): Envelope {
  return parse(bytes, validateEnvelope, subject);
}

export function parseIndex({ payload }: Envelope, subject: string): Index {
  return parse(Buffer.from(payload, 'base64'), validateIndex, subject);
}

export function publicKeyOf({ id, publicKey }: TrustedKey): KeyObject {
  if (!/^[\w+/-]{43}=?$/.test(publicKey)) {
    // The value is not shown: it may be a private key, given by mistake.
    throw new FareroError('usage', 'invalid-key', `The key ${quote(id)} is not 32 bytes in base64.`, {
      hint: 'Give the public key that farero plugins directory sign printed.',
    });
  }
  const x = Buffer.from(publicKey, 'base64').toString('base64url');
  return createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
}

function isSigned({ payload, signatures }: Envelope, keys: readonly TrustedKey[]): boolean {
  const signed = Buffer.from(payload, 'base64');
  return signatures.some(({ keyId, signature }) =>
    keys.some(
      (key) => key.id === keyId && verify(null, signed, publicKeyOf(key), Buffer.from(signature, 'base64')),
    ),
  );
}

function parse<T>(bytes: Uint8Array, validator: Validator<T>, subject: string): T {
  const read = readDocument(bytes, validator, { file: 'index' });
  if (read.ok) return read.value;
  const [{ pointer, message } = { message: '' }] = read.diagnostics;
  throw new FareroError(
    'refused',
    'invalid-index',
    `${subject} is malformed${pointer ? ` at ${pointer}` : ''}. ${message}`,
    {
      hint: 'Check that it is the file that farero plugins directory sign wrote.',
    },
  );
}
