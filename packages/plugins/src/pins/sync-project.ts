import path from 'node:path';
import { FareroError } from '@farero/base';
import { openCommit } from '@farero/sandbox';
import { loadSettings, loadSettingsAt, type Engine } from '@farero/store';
import type { Approval } from '../install/install-options.ts';
import { syncPins, type Synced } from './sync.ts';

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
  return syncPins(engine, settings, file, { approve });
}
