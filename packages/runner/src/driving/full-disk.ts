import { FareroError, messageOf } from '@farero/base';
import { explainStoreFailure, type Home } from '@farero/store';

/** A full disk is no task's fault, so its error ends the owner and leaves the run to be resumed. */
export function asFullDisk(home: Home, error: unknown): Error | undefined {
  if (error instanceof FareroError && error.code === 'disk-full') return error;
  // Node, git and other programs give it only these words in common.
  if (!/no space left on device/i.test(messageOf(error))) return undefined;
  const cause = Object.assign(new Error(messageOf(error), { cause: error }), { code: 'ENOSPC' });
  return explainStoreFailure(home.folder, cause) as Error;
}
