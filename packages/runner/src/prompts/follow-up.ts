import { ROOT_TASK } from '@farero/workflows';
import type { EarlierRun } from '../driving/earlier-runs.ts';
import { describeReports, REPORT_PAGE } from './reports.ts';
import { join, shorten } from './text.ts';

/** Beside the first run of the line, whose objective the others build on. */
const RUNS_RECALLED = 2;

/** What the root of a follow-up is told before its new brief. `earlier` has the latest run first. */
export function describeEarlierRuns(earlier: EarlierRun[], remembers: boolean): string {
  const [previous] = earlier;
  if (previous === undefined || (remembers && previous.completed)) return '';
  const recalled = remembers
    ? [previous]
    : earlier.filter((_, index) => index < RUNS_RECALLED || index === earlier.length - 1);
  return join([
    'This follows up on earlier work of yours. Tasks that were still open then have been cancelled. Do not repeat finished ones.',
    ...recalled.reverse().map(describeRun),
    '# Now',
  ]);
}

function describeRun(run: EarlierRun): string {
  const report = run.tasks.get(ROOT_TASK)?.report;
  const finished = run.tasks.all().filter(({ id, status }) => id !== ROOT_TASK && status === 'completed');
  return join([
    `# Your task in run ${run.id}`,
    shorten(run.plan.objective, REPORT_PAGE),
    ...describeReports(run, finished, `${run.id}/`),
    report === undefined ? '' : `## Your report\n\n${shorten(run.text(report), REPORT_PAGE)}`,
  ]);
}
