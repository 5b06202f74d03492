import { FareroError } from '@farero/base';
import type { Package } from '@farero/manifest';
import { activateRevision, findInstallation, loadSettings, type Installation } from '@farero/store';
import { checkSavedConfig } from './config.ts';
import type { PluginContext } from './context.ts';
import { requireInstallation } from './open.ts';
import { reviewOf, type Review } from './review.ts';
import { withSnapshot, type Snapshot } from './snapshot.ts';

export interface InstallOptions {
  /** Not asked when the same files are installed already. */
  approve: (review: Review) => Promise<boolean>;
}

export interface UpdateOptions extends InstallOptions {
  /** Default: where the package was installed from. */
  source?: string;
  /** Called before approval is asked for. It may throw to keep the current revision. */
  check?: (next: Package) => void | Promise<void>;
}

export interface Installed extends Installation {
  /** False when these files were installed already. */
  changed: boolean;
  review: Review;
}

export function installPackage(
  context: PluginContext,
  source: string,
  { approve }: InstallOptions,
): Promise<Installed> {
  return withSnapshot(context, source, async (snapshot) => {
    const { name, digest } = snapshot.staged;
    const current = findInstallation(context.database, name);
    if (current !== undefined && current.digest !== digest) {
      throw new FareroError(
        'refused',
        'already-installed',
        `${name} is already installed, with other files.`,
        {
          hint: `Replace it: farero plugins update ${name} --source ${JSON.stringify(snapshot.staged.source)}`,
        },
      );
    }
    return activate(context, snapshot, current, approve);
  });
}

export async function updatePackage(
  context: PluginContext,
  name: string,
  { source, approve, check }: UpdateOptions,
): Promise<Installed> {
  const current = requireInstallation(context, name);
  return withSnapshot(context, source ?? current.source, async (snapshot) => {
    const { staged } = snapshot;
    if (staged.name !== name) {
      throw new FareroError(
        'refused',
        'other-package',
        `${staged.source} holds ${staged.name}, not ${name}.`,
        {
          hint: `Install it under its own name, or give the folder of ${name} with --source.`,
        },
      );
    }
    if (staged.digest !== current.digest) {
      checkSavedConfig(staged.package, await loadSettings(context.home, context.cwd));
      await check?.(staged.package);
    }
    return activate(context, snapshot, current, approve);
  });
}

async function activate(
  context: PluginContext,
  snapshot: Snapshot,
  current: Installation | undefined,
  approve: InstallOptions['approve'],
): Promise<Installed> {
  const { database } = context;
  const review = await reviewOf(snapshot);
  const { name, digest } = snapshot.staged;
  if (digest !== current?.digest && !(await approve(review))) {
    throw new FareroError('refused', 'approval-needed', `${name} was not approved, so nothing has changed.`, {
      hint: 'Read the review, then run the command again with --yes.',
      details: { review },
    });
  }

  // Also when nothing is new: this is what repairs a damaged copy.
  const pinned = await snapshot.keep();
  return database.write(() => {
    const latest = findInstallation(database, name)?.digest;
    if (latest !== current?.digest && latest !== digest) {
      throw new FareroError(
        'refused',
        'changed-meanwhile',
        `Another command changed ${name} during this one.`,
        {
          hint: 'See what is installed with farero plugins list, then try again.',
        },
      );
    }
    activateRevision(database, pinned);
    return { ...requireInstallation(context, name), changed: latest !== digest, review };
  });
}
