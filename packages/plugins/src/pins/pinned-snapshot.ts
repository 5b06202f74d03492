import path from 'node:path';
import { FareroError } from '@farero/base';
import type { CommittedFiles } from '@farero/sandbox';
import type { Engine } from '@farero/store';
import { findIntact } from '../revisions/open-revision.ts';
import { storedSnapshot, withSnapshot, type Snapshot } from '../sources/snapshot.ts';
import { fromPinSource, pathInCommit } from './pin-source.ts';
import { misnamedPin, type Pin } from './pins.ts';

/**
 * Gives `work` exactly the revision that `file` pins: from the store if it is intact there, else from its source. If
 * `file` was read `at` a commit, so is a source in the repository.
 */
export async function withPinnedSnapshot<T>(
  engine: Engine,
  file: string,
  [name, pin]: [string, Pin],
  work: (snapshot: Snapshot, isFetched: boolean) => Promise<T>,
  at?: CommittedFiles,
): Promise<T> {
  const committed = at && (await pathInCommit(at, file, pin.source));
  const source = at ? pin.source : await fromPinSource(engine, file, pin.source);
  let isFound = false;
  const checked = (snapshot: Snapshot, isFetched: boolean): Promise<T> => {
    const { staged } = snapshot;
    if (staged.digest !== pin.digest) throw digestMismatch(name, pin, staged.digest);
    if (staged.name !== name) throw misnamedPin(name, staged.name);
    isFound = true;
    return work(snapshot, isFetched);
  };

  const stored = await findIntact(engine, pin.digest);
  if (stored !== undefined) return checked(await storedSnapshot(engine, stored), false);
  const options = { skillSourceCommit: pin.skillSourceCommit, relativeTo: path.dirname(file) };
  const fetch = (from: string, commit?: CommittedFiles): Promise<T> =>
    withSnapshot(engine, from, { ...options, at: commit }, (snapshot) => checked(snapshot, true));
  if (committed === undefined) return fetch(source);
  // Only a work tree has the pinned files of a package in a submodule, or with ignored or filtered files. The digest
  // decides, so a change there can do no more than fail to help.
  return fetch(committed, at).catch((error: unknown) => {
    if (isFound) throw error;
    return fromPinSource(engine, file, pin.source)
      .then((inWorkTree) => fetch(inWorkTree))
      .catch((later: unknown) => {
        throw isFound ? later : error;
      });
  });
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
