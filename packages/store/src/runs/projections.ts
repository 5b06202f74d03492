import { assertNever } from '@farero/base';
import {
  addUsage,
  findingIndex,
  NO_USAGE,
  taskStatusAfter,
  type EventOf,
  type RunEvent,
  type Usage,
} from '@farero/workflows';
import type { Database } from '../database/database.ts';

type OfTask = Extract<RunEvent, { task: string }>;

const END_TASK =
  'UPDATE tasks SET ended_seq = ?, ended_at = ?, report = ?, error = ? WHERE run = ? AND id = ?';
const START_ATTEMPT = `INSERT INTO attempts (run, task, number, model, outcome, usage) VALUES (?, ?, ?, ?, 'running', ?)`;
const OPEN_ATTEMPT = `run = ? AND task = ? AND outcome = 'running'`;
const CONNECT_ATTEMPT = `UPDATE attempts SET session = coalesce(?, session), confirmed_model = ? WHERE ${OPEN_ATTEMPT}`;
const END_ATTEMPT = `UPDATE attempts SET outcome = ?, error = ? WHERE ${OPEN_ATTEMPT}`;
const ASK = 'INSERT INTO questions (run, id, seq, task, text, call) VALUES (?, ?, ?, ?, ?, ?)';
const ANSWER = 'UPDATE questions SET answer = ?, granted = ? WHERE run = ? AND id = ?';
const REPORT = `INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'unconfirmed', NULL, NULL)`;
const SETTLE = 'UPDATE findings SET status = ?, repeats = ?, reason = ? WHERE run = ? AND number = ?';

/** Updates the projections (the runs, tasks, attempts, questions and findings tables) with one event. */
export function project(database: Database, run: string, event: RunEvent): void {
  if ('task' in event) projectTask(database, run, event);
  else projectRun(database, run, event);
}

function projectRun(database: Database, run: string, event: Exclude<RunEvent, OfTask>): void {
  const set = (columns: string, ...values: unknown[]): unknown =>
    database.statement(`UPDATE runs SET ${columns} WHERE id = ?`).run(...values, run);
  switch (event.type) {
    case 'run.started':
      set('started_at = ?', event.at);
      return;
    case 'run.waiting':
      set(`status = 'waiting', reason = ?`, json(event.reason));
      return;
    case 'run.paused':
      set(`status = 'paused', reason = ?`, json(event.reason));
      return;
    case 'run.resumed':
      set(`status = 'running', reason = NULL, limits = ?`, json(event.limits));
      return;
    case 'run.ending':
      set(`status = 'running', reason = NULL`);
      return;
    case 'run.completed':
    case 'run.failed':
    case 'run.cancelled': {
      const values = [event.type.slice('run.'.length), event.at, json(event.reason), json(event.changes)];
      set('status = ?, ended_at = ?, reason = ?, changes = ?', ...values);
      return;
    }
  }
  assertNever(event);
}

function projectTask(database: Database, run: string, event: OfTask): void {
  const { task } = event;
  const write = (sql: string, ...values: unknown[]): unknown => database.statement(sql).run(...values);
  const status = taskStatusAfter(event);
  if (status && event.type !== 'task.created')
    write('UPDATE tasks SET status = ? WHERE run = ? AND id = ?', status, run, task);
  switch (event.type) {
    case 'task.created':
      createTask(database, run, event);
      return;
    case 'task.started':
      write('UPDATE tasks SET started_at = ? WHERE run = ? AND id = ?', event.at, run, task);
      return;
    case 'task.completed':
      write(END_TASK, event.seq, event.at, event.report?.digest, null, run, task);
      write(END_ATTEMPT, status, null, run, task);
      return;
    case 'task.failed':
      write(END_TASK, event.seq, event.at, null, json(event.failure), run, task);
      write(END_ATTEMPT, status, json(event.failure), run, task);
      return;
    case 'task.cancelled':
      write(END_TASK, event.seq, event.at, null, json({ kind: status, message: event.reason }), run, task);
      write(END_ATTEMPT, status, null, run, task);
      return;
    case 'attempt.started':
      write(START_ATTEMPT, run, task, event.attempt, json(event.model), json(NO_USAGE));
      return;
    case 'attempt.connected':
      write(CONNECT_ATTEMPT, event.session, event.confirmedModel, run, task);
      return;
    case 'attempt.failed':
      if (event.confirmedModel !== undefined) write(CONNECT_ATTEMPT, null, event.confirmedModel, run, task);
      write(END_ATTEMPT, 'failed', json(event.failure), run, task);
      return;
    case 'attempt.stopped':
      write(END_ATTEMPT, event.outcome, null, run, task);
      return;
    case 'usage.recorded':
      recordUsage(database, run, event);
      return;
    case 'question.asked':
      write(ASK, run, event.question, event.seq, task, event.text.digest, event.call);
      return;
    case 'question.answered':
      write(ANSWER, event.text.digest, event.granted ? 1 : null, run, event.question);
      return;
    case 'finding.reported': {
      const { finding, role, model, place, severity, words } = event;
      write(REPORT, run, findingIndex(finding) + 1, task, role, model, json(place), severity, words.digest);
      return;
    }
    case 'finding.settled':
      write(SETTLE, event.verdict, event.of, event.reason?.digest, run, findingIndex(event.finding) + 1);
      return;
    case 'work.recorded':
      write('UPDATE tasks SET work = ? WHERE run = ? AND id = ?', json(event.work), run, task);
      return;
    case 'result.submitted':
      write('UPDATE runs SET result = ?, verdict = ? WHERE id = ?', event.result?.digest, event.outcome, run);
      return;
    // These have no column of their own. A reader that needs one finds it in the journal.
    case 'turn.started':
    case 'turn.ended':
    case 'delegation.repeated':
    case 'reports.listed':
    case 'permission.used':
    case 'message.sent':
    case 'report.requested':
    case 'review.started':
    case 'check.started':
    case 'check.ended':
    case 'requirement.missed':
    case 'violation.recorded':
    case 'host.refused':
      return;
  }
  assertNever(event);
}

function createTask(database: Database, run: string, event: RunEvent & EventOf<'task.created'>): void {
  const { task, role, parent, maker, continues, prompt, seq } = event;
  const [conversation, status] = [continues?.conversation ?? task, taskStatusAfter(event)];
  database
    .statement(
      `INSERT INTO tasks (run, id, role, parent, maker, continues, conversation, status, prompt, created_seq)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    )
    .run(run, task, role, parent, maker, continues?.task, conversation, status, prompt.digest, seq);
  database.statement('UPDATE runs SET task_count = ? WHERE id = ?').run(Number(task.slice(1)), run);
}

function recordUsage(
  database: Database,
  run: string,
  { task, attempt, usage }: EventOf<'usage.recorded'>,
): void {
  const before = database
    .statement<{ run: string; attempt: string }>(
      `SELECT runs.usage AS run, attempts.usage AS attempt FROM attempts JOIN runs ON runs.id = attempts.run
       WHERE attempts.run = ? AND task = ? AND attempts.number = ?`,
    )
    .get(run, task, attempt);
  if (before === undefined) throw new Error(`${task} has no attempt ${attempt}.`);
  const sum = (stored: string): string | null => json(addUsage(JSON.parse(stored) as Usage, usage));
  database.statement('UPDATE runs SET usage = ? WHERE id = ?').run(sum(before.run), run);
  database
    .statement('UPDATE attempts SET usage = ? WHERE run = ? AND task = ? AND number = ?')
    .run(sum(before.attempt), run, task, attempt);
}

function json(value: unknown): string | null {
  return value === undefined ? null : JSON.stringify(value);
}
