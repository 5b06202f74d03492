import { FareroError } from '@farero/base';
import { untilUnowned, type RunView } from '@farero/history';
import type { Planned } from '@farero/planner';
import {
  resumeLocalRun,
  startLocalRun,
  steerLocalRun,
  type DriveOptions,
  type ResumeOptions,
} from '@farero/runner';
import { hasOwner, isMirror, type Engine, type Request } from '@farero/store';
import type { Plan } from '@farero/workflows';
import type { Context } from '../context.ts';
import { TemporalControl } from './temporal-control.ts';

/** What can be done to a run, on this machine or on Temporal. A run has stopped once it ends, pauses or needs a person. */
export interface RunControl {
  /** Like `resume`, it resolves when the run has stopped, unless `options.detach` is set. */
  start(id: string, planned: Planned, options: DriveOptions): Promise<RunView>;
  resume(id: string, options: ResumeOptions): Promise<RunView>;
  steer(id: string, request: Request, options: DriveOptions): Promise<RunView>;
  /** Resolves once the run has stopped. */
  wait(id: string, signal?: AbortSignal): Promise<void>;
  /** Gives what `read` gives. Its `isLive` is true until the run has stopped. */
  follow<Item>(id: string, read: (isLive: () => boolean) => AsyncIterable<Item>): AsyncIterable<Item>;
}

/** Chooses between this machine and Temporal, for a stored run by its id or for a new one by its plan. */
export function controlOf(context: Context, run: string | Plan): RunControl {
  const isRemote =
    typeof run === 'string' ? isMirror(context.engine.database, run) : run.engine === 'temporal';
  return isRemote ? new TemporalControl(context) : localControl(context.engine);
}

function localControl(engine: Engine): RunControl {
  return {
    start: (id, planned, options) => startLocalRun(engine, id, planned, options),
    resume: (id, options) => resumeLocalRun(engine, id, options),
    steer: (id, request, options) => steerLocalRun(engine, id, request, options),
    wait: (id, signal) => untilUnowned(engine, id, signal),
    follow: (id, read) => read(() => hasOwner(engine.home, id)),
  };
}

/** For commands that need a run's conversations or its clone, which a run on Temporal has on a worker. */
export function refuseMirror({ database }: Engine, id: string, command: string): void {
  if (!isMirror(database, id)) return;
  const message = `Run ${id} is on Temporal, and runs ${command} is for local runs.`;
  throw new FareroError('refused', 'local-only', message, {
    hint: 'Start a new run with --engine temporal.',
  });
}
