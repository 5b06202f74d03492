import { isPlainSetting, Masker, MIN_SECRET_LENGTH } from '@farero/base';
import { baseEnvironment } from '@farero/sandbox';
import { listKeyOwners, listKeys, readKeyFile, type Engine } from '@farero/store';

const MASK_LABEL = 'redacted';

/** Masks every key that is stored in a file. The keychain may prompt the user, so only a command or a server that needs a key reads it. */
export function maskStoredKeys(engine: Engine, runMasker: Masker): void {
  for (const owner of listKeyOwners(engine)) {
    for (const key of listKeys(engine, owner)) {
      try {
        const value = readKeyFile(engine, owner, key) ?? '';
        if (!isPlainSetting(key, value)) addToRun(runMasker, value);
      } catch {
        // An agent cannot read that file either. The command that needs the key reports the error.
      }
    }
  }
}

/** The masker for the output of a command that is given `keys`. The run's masker learns them too. */
export function commandMasker(runMasker: Masker, keys: readonly string[]): Masker {
  const masker = new Masker(runMasker);
  masker.addVariables(baseEnvironment(process.env));
  for (const key of keys) {
    masker.add(MASK_LABEL, key);
    addToRun(runMasker, key);
  }
  return masker;
}

/** As `commandMasker`. A server's placeholders also ask for settings, such as a port, which are not masked. */
export function serverMasker(runMasker: Masker, keys: ReadonlyMap<string, string>): Masker {
  const secrets = [...keys].filter(([name, value]) => !isPlainSetting(name, value));
  return commandMasker(
    runMasker,
    secrets.map(([, value]) => value),
  );
}

/** A short key is masked only in its command's output, since it would match ordinary text in reports. */
function addToRun(runMasker: Masker, key: string): void {
  if (key.length >= MIN_SECRET_LENGTH) runMasker.add(MASK_LABEL, key);
}
