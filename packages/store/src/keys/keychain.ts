import { FareroError, messageOf, quote } from '@farero/base';
import type { AsyncEntry } from '@napi-rs/keyring';

/** Whether a new key goes to the keychain. `FARERO_KEY_STORE` decides, else whether there is one. */
export async function choosesKeychain(account: string): Promise<boolean> {
  const choice = process.env.FARERO_KEY_STORE ?? '';
  if (choice === 'file' || choice === 'keychain') return choice === 'keychain';
  if (choice !== '') {
    throw new FareroError('refused', 'bad-key-store', `FARERO_KEY_STORE cannot be ${quote(choice)}.`, {
      hint: 'Set it to file or keychain, or unset it.',
    });
  }
  // Only a missing keychain fails here. A locked one fails later, when used, and must not send keys to a file.
  return entryOf(account).then(
    () => true,
    () => false,
  );
}

export async function withKeychain<T>(account: string, use: (entry: AsyncEntry) => Promise<T>): Promise<T> {
  try {
    return await use(await entryOf(account));
  } catch (cause) {
    throw new FareroError('refused', 'keychain-failed', `The keychain cannot be used: ${messageOf(cause)}`, {
      hint: 'Unlock it and try again, or set the key with FARERO_KEY_STORE=file to keep it in a file.',
      cause,
    });
  }
}

async function entryOf(account: string): Promise<AsyncEntry> {
  const keyring = await import('@napi-rs/keyring');
  // By default the library falls back to the kernel's keyring, which a restart empties.
  return new keyring.AsyncEntry('farero', account, { linux: { store: 'secret-service' } });
}
