import { isFinishedReview, requireFindings, showRun, type FindingView } from '@farero/history';
import type { Context } from '../context.ts';

export function listFindings({ engine, warn }: Context, id: string): FindingView[] {
  const run = showRun(engine, id);
  const findings = requireFindings(run);
  if (!isFinishedReview(run))
    warn(`Run ${id} did not get to its end (it is ${run.status}), so findings may be missing.`);
  return findings;
}
