import path from 'node:path';
import { FareroError } from '@farero/base';
import { openCommit, type CommittedFiles } from '@farero/sandbox';
import { approvedRevisions, loadSettings, loadSettingsAt, type Engine } from '@farero/store';
import { approveAndStore, approvePinned, changedMeanwhile } from '../install/approve.ts';
import type { Approval } from '../install/install-options.ts';
import { sweepRevisions } from '../revisions/sweep.ts';
import type { Snapshot } from '../sources/snapshot.ts';
import { withPinnedSnapshot } from './pinned-snapshot.ts';
import type { Pin } from './pins.ts';

export interface Synced {
  name: string;
  version?: string;
  digest: string;
  source: string;
  /** False when it was approved and intact already. */
  changed: boolean;
}

/**
 * Stores and approves exactly the revisions that the project file pins. One refusal does not stop the rest, so that
 * the user sees every review before adding `--yes`.
 */
export async function syncProject(
  engine: Engine,
  { approve, projectRef }: Approval & { projectRef?: string },
): Promise<Synced[]> {
  const { home, cwd } = engine;
  const at = projectRef === undefined ? undefined : await openCommit(cwd, projectRef);
  const settings = at ? await loadSettingsAt(home, cwd, at) : await loadSettings(home, cwd);
  const { projectFile } = settings;
  if (projectFile === undefined) {
    const place = projectRef === undefined ? `in ${cwd} or above it` : `at ${projectRef}`;
    throw new FareroError('usage', 'no-project-file', `There is no farero.json ${place}.`, {
      hint: 'Run it inside the project, or pin a first package: farero plugins install SOURCE --project',
    });
  }
  const file = at ? path.join(at.root, projectFile.slice(`${at.commit}:`.length)) : projectFile;

  const plugins: Synced[] = [];
  const failures: { name: string; error: FareroError }[] = [];
  for (const [name, pin] of Object.entries(settings.project.plugins ?? {})) {
    try {
      plugins.push(await syncPin(engine, file, [name, pin], approve, at));
    } catch (error) {
      if (!(error instanceof FareroError)) throw error;
      failures.push({ name, error });
    }
  }
  await sweepRevisions(engine);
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
  engine: Engine,
  file: string,
  [name, pin]: [string, Pin],
  approve: Approval['approve'],
  at: CommittedFiles | undefined,
): Promise<Synced> {
  const { database } = engine;
  const store = async (snapshot: Snapshot, isFetched: boolean): Promise<Synced> => {
    const { digest, version } = snapshot.staged;
    const wasApproved = approvedRevisions(database, name).includes(digest);
    await approveAndStore(engine, snapshot, digest, approve);
    if (!wasApproved && !approvePinned(engine, snapshot)) throw changedMeanwhile(name);
    return { name, version, digest, source: pin.source, changed: isFetched || !wasApproved };
  };
  return withPinnedSnapshot(engine, file, [name, pin], store, at);
}
