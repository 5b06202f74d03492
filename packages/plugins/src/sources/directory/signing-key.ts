import {
  createHash,
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
} from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { FareroError, isWithin, messageOf } from '@farero/base';
import type { TrustedKey } from '@farero/store';

export interface SigningKey {
  privateKey: KeyObject;
  trusted: TrustedKey;
  created: boolean;
}

/** Reads a private key, or makes one that only its owner can read. `hosted` is the real path of what is published. */
export async function openSigningKey(file: string, hosted: string): Promise<SigningKey> {
  if (isWithin(hosted, await resolveRealPath(file))) {
    throw new FareroError(
      'refused',
      'key-in-directory',
      `${file} is in ${hosted}, and would be published with it.`,
      {
        hint: 'Keep the private key in another folder.',
      },
    );
  }
  const created = !existsSync(file);
  try {
    if (created) await createKey(file);
    const privateKey = createPrivateKey(await readFile(file));
    if (privateKey.asymmetricKeyType !== 'ed25519') throw new Error('it is not an Ed25519 key');
    return { privateKey, trusted: trustedKeyOf(privateKey), created };
  } catch (cause) {
    throw new FareroError(
      'refused',
      'invalid-key',
      `${file} cannot be used as a signing key: ${messageOf(cause)}.`,
      {
        hint: 'Name an Ed25519 private key in PEM form with no passphrase, or a new file to have one made.',
      },
    );
  }
}

async function createKey(file: string): Promise<void> {
  const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(file, pem, { flag: 'wx', mode: 0o600, flush: true });
}

function trustedKeyOf(privateKey: KeyObject): TrustedKey {
  const raw = Buffer.from(createPublicKey(privateKey).export({ format: 'jwk' }).x ?? '', 'base64url');
  return {
    id: createHash('sha256').update(raw).digest('hex').slice(0, 16),
    publicKey: raw.toString('base64'),
  };
}

/** The real path of a file that need not exist. */
function resolveRealPath(file: string): Promise<string> {
  return realpath(file).catch(async () =>
    path.join(await resolveRealPath(path.dirname(file)), path.basename(file)),
  );
}
