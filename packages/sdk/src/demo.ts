import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { makeTemporaryFolder } from '@farero/base';
import { createSampleRepository, OFFLINE_MODELS } from '@farero/agents';
import type { RunView } from '@farero/history';
import { makePlan } from '@farero/planner';
import { bundledFolder } from '@farero/plugins';
import { createHome, type Home } from '@farero/store';
import type { StartOptions } from './api/farero.ts';
import type { Context } from './context.ts';
import { startRun } from './runs/start.ts';

export async function runDemo(
  context: Context,
  repository: string | undefined,
  options: StartOptions,
): Promise<RunView> {
  const { engine } = context;
  const folder =
    repository === undefined ? await sampleRepository(engine.home) : path.resolve(engine.cwd, repository);
  const models = Object.fromEntries(OFFLINE_MODELS.map(({ id }) => [id, [`offline/${id}`]]));
  // No settings apply: the demo has to work in any repository, whatever its team has chosen.
  const place = { folder, settings: { user: {}, project: {} } };
  const target = { workflow: 'change-review/change-review' };
  const planned = await makePlan(
    engine,
    target,
    { ...options, from: bundledFolder('change-review'), models },
    place,
  );
  // With an empty change, the offline agent reviews the last commit.
  if (planned.missingChange?.code === 'no-base') throw planned.missingChange;
  return startRun(context, planned, options);
}

/** Made once and kept, so that a person can look at what was reviewed. */
async function sampleRepository(home: Home): Promise<string> {
  const { sample } = home;
  if (existsSync(sample)) return sample;
  createHome(home);
  const draft = await makeTemporaryFolder(path.join(home.scratch, 'sample-'));
  try {
    await createSampleRepository(draft);
    await rename(draft, sample);
  } catch (error) {
    // Another demo may have got there first.
    if (!existsSync(sample)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return sample;
}
