import { showRun, untilUnowned, type RunView } from '@farero/history';
import { isMirror } from '@farero/store';
import type { Engine } from '../engine.ts';
import { waitForRemote } from './remote.ts';

/** Gives the run once it stands still, wherever it is hosted. */
export async function waitForRun(engine: Engine, id: string, signal?: AbortSignal): Promise<RunView> {
  await (isMirror(engine.database, id) ? waitForRemote : untilUnowned)(engine, id, signal);
  return showRun(engine, id);
}
