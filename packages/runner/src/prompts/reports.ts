import { FINDINGS_HEADING } from '@farero/agents';
import { headOf, pageWithin } from '@farero/base';
import { applyCommand, continuedWork, incrementOf, type Increment, type RunRecords } from '@farero/history';
import { readFindingsBelow, type TaskRow } from '@farero/store';
import { ROOT_TASK } from '@farero/workflows';
import { join } from './text.ts';

/** The most characters of one report in a prompt. The agent reads the rest with `read_report`. */
export const REPORT_PAGE = 16_000;
const MAX_REPORTS_CHARS = 60_000;
/** The most children in one prompt or listing, so that each still gets a useful share of `MAX_REPORTS_CHARS`. */
export const MAX_CHILDREN = 60;

/** A long report is read a page at a time, and gathering its findings for each page would be quadratic. */
const lastReports = new WeakMap<RunRecords, { task: string; text: string }>();

/** A child, as its parent is shown it. */
export interface Delegation {
  task: string;
  role: string;
  status: TaskRow['status'];
  report?: string;
  nextOffset?: number;
  error?: TaskRow['error'];
  /** The work of a task that has a private clone. `apply` is a shell command. */
  changes?: { branch: string; files: number; apply: string; increment?: Increment };
  /** What is left in its clone, and is not among those changes. */
  unsaved?: string;
  /** The model that did the work. Absent while the task is queued. */
  source?: { reviewer: { maker: string; model: string } };
}

/** A child, with the start of its report: at most `size` characters, and `maxBytes` as JSON. */
export function describeChild(
  run: RunRecords,
  child: TaskRow,
  size: number,
  maxBytes = Infinity,
): Delegation {
  const model = run.tasks.attempts(child.id).at(-1)?.model;
  const saved = child.work?.saved;
  const hasEnded = child.endedSeq !== undefined;
  const page = hasEnded ? pageWithin(reportOf(run, child), 0, size, maxBytes) : undefined;
  return {
    task: child.id,
    role: child.role,
    status: child.status,
    report: page?.text,
    nextOffset: page?.nextOffset,
    error: child.error && { kind: child.error.kind, message: headOf(child.error.message, 200) },
    changes: saved && {
      branch: saved.branch,
      files: saved.count,
      apply: applyCommand(saved),
      increment: sinceContinued(run, child),
    },
    unsaved: child.work?.unsaved && headOf(child.work.unsaved.reason, 500),
    source: model && { reviewer: { maker: model.maker, model: model.model } },
  };
}

/** A continued task shares its clone with the earlier one, whose changes the parent may have taken in. */
function sinceContinued(run: RunRecords, child: TaskRow): Increment | undefined {
  const [saved, earlier] = [child.work?.saved, continuedWork(run.tasks, child)];
  return saved && earlier && incrementOf(saved, earlier.id, earlier.work?.saved);
}

/** A task's report as its parent gets it. The root gets the member's findings first, and no member gets another's. */
export function reportOf(run: RunRecords, task: TaskRow): string {
  if (!run.plan.findings || task.parent !== ROOT_TASK) return ownReportOf(run, task);
  const last = lastReports.get(run);
  const text = last?.task === task.id ? last.text : reportWithFindings(run, task);
  lastReports.set(run, { task: task.id, text });
  return text;
}

function reportWithFindings(run: RunRecords, task: TaskRow): string {
  const findings = readFindingsBelow(run.database, run.id, task.id);
  const lines = findings.map(({ id, place: { file, line, endLine, deleted }, severity, words }) =>
    JSON.stringify({ finding: id, file, line, endLine, deleted, severity, ...words }),
  );
  return join([lines.length > 0 && [FINDINGS_HEADING, ...lines].join('\n'), ownReportOf(run, task)]);
}

/** For a task with no report, it says why there is none. */
export function ownReportOf(run: RunRecords, { report, error, status }: TaskRow): string {
  if (report !== undefined) return run.text(report);
  return `The task ${status === 'failed' ? 'failed' : 'was cancelled'}, and gave no report. ${error?.message ?? ''}`;
}

/** At most `MAX_CHILDREN` finished tasks, as a prompt gives them. `prefix` goes before the ids of another run's. */
export function describeReports(run: RunRecords, ended: TaskRow[], prefix = ''): string[] {
  const size = Math.min(REPORT_PAGE, Math.floor(MAX_REPORTS_CHARS / ended.length));
  return ended.map((child) =>
    describeReport({ ...describeChild(run, child, size), task: prefix + child.id }),
  );
}

function describeReport(child: Delegation): string {
  const { task, role, status, source, report, nextOffset, changes, unsaved } = child;
  const model = source === undefined ? '' : `, on ${source.reviewer.model}`;
  return join([
    `## Report of ${task} (${role}${model}): ${status}`,
    report,
    nextOffset !== undefined && `[Cut here. Read on with read_report: task "${task}", offset ${nextOffset}.]`,
    changes && `[Its changes are not in your files. To take them in, run: ${changes.apply}]`,
    changes?.increment &&
      `[If you have taken in those of ${changes.increment.after}, run this instead: ${changes.increment.apply}]`,
    unsaved !== undefined &&
      `[Some of its work could not be brought back, and is kept for the user. ${unsaved}]`,
  ]);
}
