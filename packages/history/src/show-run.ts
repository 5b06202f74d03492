import path from 'node:path';
import {
  findFollowUp,
  hasOwner,
  isMirror,
  readEventsOfType,
  readLaterRuns,
  readPlan,
  readRunTickets,
  readTaskTexts,
  readText,
  runFolder,
  TaskRows,
} from '@farero/store';
import type { AttemptRow, Database, Home, QuestionRow, Store, TaskRow, Ticket } from '@farero/store';
import {
  hasUnknownCost,
  isWatched,
  roleOf,
  ROOT_TASK,
  shownTaskStatus,
  type Enforcement,
  type Violation,
} from '@farero/workflows';
import { isActive, requireRun, statusOf } from './find-run.ts';
import { readFindingViews } from './findings/read-findings.ts';
import { isoTime, listingOf } from './list-runs.ts';
import { readRequirements } from './requirements.ts';
import type { AttemptView, CommandView, QuestionView, RunView, TaskView } from './run-view.ts';
import { suggestLimits } from './suggest-limits.ts';
import { summarize } from './summary.ts';
import { workOf } from './work.ts';

export function logFile(home: Home, run: string): string {
  return path.join(runFolder(home, run), 'run.log');
}

export function showRun(store: Store, id: string): RunView {
  const ownerDied = statusOf(store, requireRun(store, id)) === 'interrupted';
  // Read outside `database.read`, since checking on a running command takes the write lock.
  const commands = Array.from(readRunTickets(store.home, store.database, id), commandView);
  const run = { ...store.database.read(() => readView(store, id)), commands };
  const status = ownerDied && isActive(run) ? 'interrupted' : run.status;
  const isStopped = status !== 'running' && run.endedAt === undefined;
  const view = isStopped ? withNothingRunning(store, { ...run, status }) : run;
  const suggestedLimits = status === 'paused' ? suggestLimits(store.database, view) : undefined;
  return { ...view, ...(suggestedLimits && { suggestedLimits }), summary: summarize(view) };
}

/** The tasks that have not ended, at a cost that hardly grows with those that have. */
export function showLiveTasks(store: Store, id: string): TaskView[] {
  const { database } = store;
  const plan = readPlan(database, requireRun(store, id));
  const rows = new TaskRows(database, id);
  return rows.live().map((task) => {
    const { enforcement } = roleOf(plan, task.role);
    const attempts = rows.attempts(task.id).map((attempt) => attemptView(attempt, enforcement));
    return taskView(task, attempts, readText(database, id, task.prompt));
  });
}

function readView(store: Store, id: string): Omit<RunView, 'summary' | 'commands'> {
  const { home, database } = store;
  const row = requireRun(store, id);
  const plan = readPlan(database, row);
  const rows = new TaskRows(database, id);
  const [texts, attemptRows] = [readTaskTexts(database, id), rows.attemptsByTask()];
  const text = (digest: string): string => readText(database, id, digest);
  const taskRows = rows.all();
  const tasks = taskRows.map((task) => {
    const { enforcement } = roleOf(plan, task.role);
    const attempts = (attemptRows.get(task.id) ?? []).map((attempt) => attemptView(attempt, enforcement));
    const [prompt, report] = texts.get(task.id) ?? [];
    // A text that the joined query lacks is lost, and `text` then throws with its digest.
    return taskView(
      task,
      attempts,
      prompt ?? text(task.prompt),
      report ?? (task.report && text(task.report)),
    );
  });
  const earlier = plan.continues?.run;
  const followed =
    earlier === undefined ? undefined : { id: earlier, root: new TaskRows(database, earlier).get(ROOT_TASK) };
  const used = new Set(tasks.map((task) => task.role));
  return {
    ...listingOf(database, row, row.status),
    report: tasks[0]?.report,
    result: row.result === undefined ? undefined : JSON.parse(text(row.result)),
    findings: readFindingViews(database, id, plan),
    ...readRequirements(database, id, plan, taskRows),
    plan,
    limits: row.limits,
    tasks,
    questions: rows.questions().map((question) => questionView(question, text)),
    unusedRoles: plan.roles.map((role) => role.selector).filter((selector) => !used.has(selector)),
    changes: row.changes,
    ...workOf(taskRows, followed),
    continuedBy: findFollowUp(database, id),
    ...readLaterRuns(database, id),
    violations: plan.roles.some(isWatched) ? readViolations(database, id) : [],
    refusedHosts: [...new Set(readEventsOfType(database, id, 'host.refused').map(({ host }) => host))],
    log: logFile(home, id),
  };
}

/** This scans the whole journal. */
function readViolations(database: Database, id: string): Violation[] {
  return readEventsOfType(database, id, 'violation.recorded').map(
    ({ task, where, files, count, writers }) => ({ task, where, files, count, writers }),
  );
}

function taskView(row: TaskRow, attempts: AttemptView[], prompt: string, report?: string): TaskView {
  const { id, role, parent, maker, continues, status, error } = row;
  const [startedAt, endedAt] = [isoTime(row.startedAt), isoTime(row.endedAt)];
  return { id, role, parent, maker, continues, status, prompt, report, error, startedAt, endedAt, attempts };
}

function commandView(ticket: Ticket): CommandView {
  const { caller: task, package: plugin, command, args, status, exitCode, reason } = ticket;
  return { task, plugin, command, args, status, exitCode: exitCode ?? undefined, reason };
}

function questionView(row: QuestionRow, text: (digest: string) => string): QuestionView {
  const { id, task, answer, call, granted } = row;
  const permission = answer === undefined ? 'asked' : granted ? 'granted' : 'refused';
  return { id, task, text: text(row.text), answer: answer && text(answer), ...(call && { permission }) };
}

function attemptView(
  { model, confirmedModel, outcome, error, usage }: AttemptRow,
  enforcement: Enforcement,
): AttemptView {
  return { ...model, confirmedModel: confirmedModel ?? null, enforcement, outcome, error, usage };
}

/** Corrects the tasks and attempts of a stopped run that are still stored as running. */
function withNothingRunning(
  { home, database }: Store,
  run: Omit<RunView, 'summary'>,
): Omit<RunView, 'summary'> {
  // An owner that waits for an answer or a quota may keep its agents, whose attempts then go on.
  const keepsAgents = run.status === 'waiting' && (hasOwner(home, run.id) || isMirror(database, run.id));
  const tasks = run.tasks.map((task): TaskView => ({
    ...task,
    status: shownTaskStatus(task.status, run.status),
    attempts: task.attempts.map((attempt) =>
      attempt.outcome === 'running' && !keepsAgents ? { ...attempt, outcome: 'interrupted' } : attempt,
    ),
  }));
  const isPartial = run.usage.cost !== null && tasks.some(({ attempts }) => hasUnknownCost(attempts));
  return { ...run, tasks, usage: isPartial ? { ...run.usage, partialCost: true } : run.usage };
}
