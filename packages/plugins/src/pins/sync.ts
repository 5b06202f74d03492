import { FareroError } from '@farero/base';
import { approvedRevisions, type Settings } from '@farero/store';
import { approvePinned, changedMeanwhile, approveAndStore } from '../install/approve.ts';
import type { PluginContext } from '../context.ts';
import type { Approval } from '../install/install-options.ts';
import { withPinnedSnapshot } from './pinned-snapshot.ts';
import type { Pin } from './pins.ts';
import { sweepRevisions } from '../revisions/sweep.ts';

export interface Synced {
  name: string;
  version?: string;
  digest: string;
  source: string;
  /** False when it was approved and intact already. */
  changed: boolean;
}

/**
 * Stores and approves exactly the revisions that `settings` pins. `file` is where its project file lies in the
 * work tree. One refusal does not stop the rest, so that every review is seen before anyone adds `--yes`.
 */
export async function syncPins(
  context: PluginContext,
  settings: Settings,
  file: string,
  { approve }: Approval,
): Promise<Synced[]> {
  const plugins: Synced[] = [];
  const failures: { name: string; error: FareroError }[] = [];
  for (const [name, pin] of Object.entries(settings.project.plugins ?? {})) {
    try {
      plugins.push(await syncPin(context, file, [name, pin], approve));
    } catch (error) {
      if (!(error instanceof FareroError)) throw error;
      failures.push({ name, error });
    }
  }
  await sweepRevisions(context);
  const first = failures[0]?.error;
  if (first === undefined) return plugins;

  const problems = failures.map(({ name, error: { code, message, hint } }) => ({
    name,
    code,
    message,
    hint,
  }));
  throw new FareroError(first.status, first.code, problems.map(({ message }) => message).join('\n'), {
    hint: first.hint,
    details: { ...first.details, plugins, problems },
  });
}

function syncPin(
  context: PluginContext,
  file: string,
  [name, pin]: [string, Pin],
  approve: Approval['approve'],
): Promise<Synced> {
  const { database } = context;
  return withPinnedSnapshot(context, file, [name, pin], async (snapshot, isFetched) => {
    const { digest, version } = snapshot.staged;
    const wasApproved = approvedRevisions(database, name).includes(digest);
    await approveAndStore(context, snapshot, digest, approve);
    if (!wasApproved && !approvePinned(context, snapshot)) throw changedMeanwhile(name);
    return { name, version, digest, source: pin.source, changed: isFetched || !wasApproved };
  });
}
