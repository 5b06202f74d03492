import { FareroError } from '@farero/base';
import { isFinishedReview, requireFindings, showRun, type FindingView, type RunView } from '@farero/history';
import type { Context } from '../context.ts';

export function listFindings({ engine, warn }: Context, id: string): FindingView[] {
  const run = showRun(engine, id);
  const findings = requireFindings(run);
  if (!isFinishedReview(run))
    warn(`Run ${id} did not get to its end (it is ${run.status}), so findings may be missing.`);
  return findings;
}

/** For the commands that act on findings, which may change until the run ends. */
export function requireEnded({ id, status, endedAt }: RunView, hint: string): void {
  if (endedAt !== undefined) return;
  const message = `Run ${id} is ${status}, so its findings are not final.`;
  throw new FareroError('refused', 'run-not-ended', message, { hint });
}
