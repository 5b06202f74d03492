import type { EarlierRun, RunRecords } from '@farero/history';
import { hasWriter, ROOT_TASK } from '@farero/workflows';
import { describeSteering } from './notes.ts';
import { describeReports, MAX_CHILDREN, REPORT_PAGE } from './reports.ts';
import { join, shorten } from './text.ts';

/** How many of the latest runs are recalled. So is the first run, whose objective the others build on. */
const MAX_RUNS_RECALLED = 2;

/** What the root of a follow-up is told before its new brief. `earlier` has the latest run first. */
export function describeEarlierRuns(earlier: EarlierRun[], remembers: boolean): string {
  // A conversation that is remembered holds everything up to the last completed run. Later runs may have been cut off.
  const lastKnown = remembers ? earlier.findIndex((run) => run.completed) : -1;
  const unknown = lastKnown === -1 ? earlier : earlier.slice(0, lastKnown);
  if (unknown.length === 0) return '';
  const recalled = unknown.filter((_, index) => index < MAX_RUNS_RECALLED || index === unknown.length - 1);
  return join([
    'This follows up on earlier work of yours. Tasks that were still open then have been cancelled. Do not repeat finished ones.',
    ...recalled.reverse().map(describeRun),
    '# Now',
  ]);
}

/** A person may ask a team that cannot write to fix what it found. Its root then names the command that can. */
export function describeNoWriter({ id, plan }: RunRecords): string {
  if (plan.continues === undefined || hasWriter(plan)) return '';
  const fix = `\`farero runs fix ${id}\` fixes the findings that stand, or those whose ids follow it, and `;
  return (
    'No role of this run may change a file. If you are asked for a change, do not attempt it or report it as made. ' +
    `Answer that ${plan.findings ? fix : ''}\`farero build TEXT\` makes the change that TEXT describes.`
  );
}

function describeRun(run: EarlierRun): string {
  const report = run.tasks.get(ROOT_TASK)?.report;
  const finished = run.tasks.all().filter(({ id, status }) => id !== ROOT_TASK && status === 'completed');
  return join([
    `# Your task in run ${run.id}`,
    shorten(run.plan.objective, REPORT_PAGE),
    ...describeReports(run, finished.slice(-MAX_CHILDREN), `${run.id}/`),
    // Permissions that were granted in that run no longer hold.
    shorten(join(describeSteering(run, ROOT_TASK, { grants: false })), REPORT_PAGE),
    report && `## Your report\n\n${shorten(run.text(report), REPORT_PAGE)}`,
  ]);
}
