import { Masker, SHORTEST_SECRET } from '@farero/base';
import { baseEnvironment } from '@farero/sandbox';
import { listKeyOwners, listKeys, readKeyFile, type Engine } from '@farero/store';

const MASK_LABEL = 'redacted';

/** Adds all packages' keys that are in files. A keychain may ask the person, so it is read only for a command. */
export function maskStoredKeys(engine: Engine, runMasker: Masker): void {
  for (const owner of listKeyOwners(engine)) {
    for (const key of listKeys(engine, owner)) {
      try {
        addToRun(runMasker, readKeyFile(engine, owner, key) ?? '');
      } catch {
        // No agent can read that file either. The command that needs it reports the fault.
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

/** A short key is masked in its command's output alone, since it would be found in any report. */
function addToRun(runMasker: Masker, key: string): void {
  if (key.length >= SHORTEST_SECRET) runMasker.add(MASK_LABEL, key);
}
