import { FareroError } from '@farero/base';
import type { MissingBase } from '@farero/sandbox';

/** For a run that reviews a change. With no base it would see none, and report that all is well. */
export function refuseMissingBase(missing: MissingBase | undefined): void {
  if (missing) throw new FareroError('refused', 'no-base', missing.message, { hint: missing.hint });
}
