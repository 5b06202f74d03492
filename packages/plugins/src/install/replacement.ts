import { FareroError, shellWord } from '@farero/base';
import { approvedRevisions, type Engine, type Settings } from '@farero/store';
import { checkSavedConfig } from '../config/config.ts';
import { findIntact } from '../revisions/open-revision.ts';
import type { PinnedPackage } from '../revisions/pinned-package.ts';
import type { UpdateOptions } from './install-options.ts';

/** Refuses `next` unless it is the same package as `current`, and suits what is saved in `settings`. */
export async function checkReplacement(
  engine: Engine,
  { name, digest }: { name: string; digest: string },
  next: PinnedPackage,
  settings: Settings,
  check: UpdateOptions['check'],
): Promise<void> {
  if (next.name !== name) {
    throw new FareroError('refused', 'other-package', `${next.source} holds ${next.name}, not ${name}.`, {
      hint: `Install it under its own name, or give the source of ${name} with --source.`,
    });
  }
  if (next.digest === digest) return;
  checkSavedConfig(next.package, settings);
  const isApproved = approvedRevisions(engine.database, name).includes(digest);
  await check?.({ next, current: isApproved ? await findIntact(engine, digest) : undefined, settings });
}

export function alreadyInstalled({ name, source }: PinnedPackage, project: boolean): FareroError {
  const state = project ? 'pinned' : 'installed';
  return new FareroError('refused', 'already-installed', `${name} is already ${state}, with other files.`, {
    hint: `Replace it: farero plugins update ${name} --source ${shellWord(source)}${project ? ' --project' : ''}`,
  });
}
