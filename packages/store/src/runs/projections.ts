import { addUsage, NO_USAGE, type RunEvent, type Usage } from '@farero/workflows';
import type { Database } from '../database/database.ts';

type OfTask = Extract<RunEvent, { task: string }>;

// Whole statements, since one that is put together for each event costs more to look up than to run.
const SET_STATUS = 'UPDATE tasks SET status = ? WHERE run = ? AND id = ?';
const OPEN_ATTEMPT = `run = ? AND task = ? AND outcome = 'running'`;
const CONNECT_ATTEMPT = `UPDATE attempts SET session = coalesce(?, session), confirmed_model = ? WHERE ${OPEN_ATTEMPT}`;
const END_ATTEMPT = `UPDATE attempts SET outcome = ?, error = ? WHERE ${OPEN_ATTEMPT}`;

/** Brings the tables that readers use up to date with one event. */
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
      break;
    case 'run.waiting':
      set(`status = 'waiting', reason = ?`, json(event.reason));
      break;
    case 'run.paused':
      set(`status = 'paused', reason = ?`, json(event.reason));
      break;
    case 'run.resumed':
      set(`status = 'running', reason = NULL, limits = ?`, json(event.limits));
      break;
    case 'run.ending':
      set(`status = 'running', reason = NULL`);
      break;
    default: {
      const values = [event.type.slice('run.'.length), event.at, json(event.reason), json(event.changes)];
      set('status = ?, ended_at = ?, reason = ?, changes = ?', ...values);
    }
  }
}

function projectTask(database: Database, run: string, event: OfTask): void {
  const { task } = event;
  switch (event.type) {
    case 'task.created':
      createTask(database, run, event);
      break;
    case 'task.started':
      database
        .statement(`UPDATE tasks SET status = 'running', started_at = ? WHERE run = ? AND id = ?`)
        .run(event.at, run, task);
      break;
    case 'turn.started':
      database.statement(SET_STATUS).run('running', run, task);
      break;
    case 'turn.ended':
      database.statement(SET_STATUS).run('waiting', run, task);
      break;
    case 'task.completed':
      endTask(database, run, event, { status: 'completed', report: event.report?.digest });
      break;
    case 'task.failed':
      endTask(database, run, event, { status: 'failed', error: event.failure });
      break;
    case 'task.cancelled':
      endTask(database, run, event, {
        status: 'cancelled',
        error: { kind: 'cancelled', message: event.reason },
      });
      break;
    case 'attempt.started':
      database
        .statement(
          `INSERT INTO attempts (run, task, number, model, outcome, usage) VALUES (?, ?, ?, ?, 'running', ?)`,
        )
        .run(run, task, event.attempt, json(event.model), json(NO_USAGE));
      break;
    case 'attempt.connected':
      database.statement(CONNECT_ATTEMPT).run(event.session, event.confirmedModel, run, task);
      break;
    case 'attempt.failed':
      if (event.confirmedModel !== undefined)
        database.statement(CONNECT_ATTEMPT).run(null, event.confirmedModel, run, task);
      database.statement(END_ATTEMPT).run('failed', json(event.failure), run, task);
      break;
    case 'attempt.stopped':
      database.statement(SET_STATUS).run('waiting', run, task);
      database.statement(END_ATTEMPT).run(event.outcome, null, run, task);
      break;
    case 'usage.recorded':
      recordUsage(database, run, event);
      break;
    case 'question.asked':
      database
        .statement('INSERT INTO questions (run, id, seq, task, text, call) VALUES (?, ?, ?, ?, ?, ?)')
        .run(run, event.question, event.seq, task, event.text.digest, event.call);
      break;
    case 'question.answered':
      database
        .statement('UPDATE questions SET answer = ?, granted = ? WHERE run = ? AND id = ?')
        .run(event.text.digest, event.granted ? 1 : null, run, event.question);
      break;
    case 'work.recorded':
      database
        .statement('UPDATE tasks SET work = ? WHERE run = ? AND id = ?')
        .run(json(event.work), run, task);
      break;
    case 'result.submitted':
      database.statement('UPDATE runs SET result = ? WHERE id = ?').run(event.result?.digest, run);
      break;
    default:
  }
}

function createTask(database: Database, run: string, event: Extract<OfTask, { type: 'task.created' }>): void {
  const { task, role, parent, maker, continues, prompt, seq } = event;
  database
    .statement(
      `INSERT INTO tasks (run, id, role, parent, maker, continues, conversation, status, prompt, created_seq)
       VALUES (?, ?, ?, ?, ?, ?, ?, 'queued', ?, ?)`,
    )
    .run(
      run,
      task,
      role,
      parent,
      maker,
      continues?.task,
      continues?.conversation ?? task,
      prompt.digest,
      seq,
    );
  database.statement('UPDATE runs SET task_count = ? WHERE id = ?').run(Number(task.slice(1)), run);
}

function endTask(
  database: Database,
  run: string,
  { task, seq, at }: OfTask,
  { status, report, error }: { status: string; report?: string; error?: object },
): void {
  database
    .statement(
      'UPDATE tasks SET status = ?, ended_seq = ?, ended_at = ?, report = ?, error = ? WHERE run = ? AND id = ?',
    )
    .run(status, seq, at, report, json(error), run, task);
  database.statement(END_ATTEMPT).run(status, status === 'failed' ? json(error) : null, run, task);
}

function recordUsage(
  database: Database,
  run: string,
  { task, attempt, usage }: Extract<OfTask, { type: 'usage.recorded' }>,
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
