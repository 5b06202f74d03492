import path from 'node:path';
import { FareroError } from '@farero/base';
import type { Engine } from '@farero/store';
import { findIntact } from '../revisions/open-revision.ts';
import { storedSnapshot, withSnapshot, type Snapshot } from '../sources/snapshot.ts';
import { fromPinSource } from './pin-source.ts';
import { misnamedPin, type Pin } from './pins.ts';

/** Gives `work` exactly the revision that `file` pins: from the store if it is intact there, else from its source. */
export async function withPinnedSnapshot<T>(
  engine: Engine,
  file: string,
  [name, pin]: [string, Pin],
  work: (snapshot: Snapshot, isFetched: boolean) => Promise<T>,
): Promise<T> {
  const source = await fromPinSource(engine, file, pin.source);
  const checked = (snapshot: Snapshot, isFetched: boolean): Promise<T> => {
    const { staged } = snapshot;
    if (staged.digest !== pin.digest) throw digestMismatch(name, pin, staged.digest);
    if (staged.name !== name) throw misnamedPin(name, staged.name);
    return work(snapshot, isFetched);
  };

  const stored = await findIntact(engine, pin.digest);
  if (stored !== undefined) return checked(await storedSnapshot(engine, stored), false);
  const options = { skillSourceCommit: pin.skillSourceCommit, relativeTo: path.dirname(file) };
  return withSnapshot(engine, source, options, (snapshot) => checked(snapshot, true));
}

function digestMismatch(name: string, { source, digest }: Pin, found: string): FareroError {
  return new FareroError(
    'refused',
    'pin-mismatch',
    `${name} is pinned at ${digest}, but ${source} holds ${found}.`,
    {
      hint: `Restore the files that were pinned; ignored files and line endings count. Or move the pin to these: farero plugins update ${name} --project`,
    },
  );
}
