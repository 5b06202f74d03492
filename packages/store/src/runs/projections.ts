import { addUsage, NO_USAGE, type RunEvent, type Usage } from '@farero/workflows';
import type { Database } from '../database/database.ts';

type Values = Record<string, string | number | null | undefined>;

/** Brings the tables that readers use up to date with one event. */
export function project(database: Database, run: string, event: RunEvent): void {
  const tables = new Tables(database, run);
  if ('task' in event) projectTask(tables, event);
  else projectRun(tables, event);
}

function projectRun(tables: Tables, event: Exclude<RunEvent, { task: string }>): void {
  switch (event.type) {
    case 'run.started':
      tables.setRun({ started_at: event.at });
      break;
    case 'run.waiting':
      tables.setRun({ status: 'waiting' });
      break;
    case 'run.paused':
      tables.setRun({ status: 'paused', reason: json(event.reason) });
      break;
    case 'run.resumed':
      tables.setRun({ status: 'running', reason: null, limits: json(event.limits) });
      break;
    case 'run.ending':
      tables.setRun({ status: 'running', reason: null });
      break;
    default: {
      const status = event.type.slice('run.'.length);
      tables.setRun({
        status,
        ended_at: event.at,
        reason: json(event.reason),
        changes: json(event.changes),
      });
      return;
    }
  }
}

function projectTask(tables: Tables, event: Extract<RunEvent, { task: string }>): void {
  const { task, seq, at } = event;
  const end = (status: string, values: Values): void => {
    tables.setTask(task, { status, ended_seq: seq, ended_at: at, ...values });
    tables.setOpenAttempt(task, { outcome: status, error: status === 'failed' ? values.error : null });
  };
  switch (event.type) {
    case 'task.created': {
      const { role, parent, maker, continues, prompt } = event;
      const links = { continues: continues?.task, conversation: continues?.conversation ?? task };
      tables.insert('tasks', {
        id: task,
        role,
        parent,
        maker,
        ...links,
        status: 'queued',
        prompt: prompt.digest,
        created_seq: seq,
      });
      tables.setRun({ task_count: Number(task.slice(1)) });
      return;
    }
    case 'task.started':
      tables.setTask(task, { status: 'running', started_at: at });
      break;
    case 'turn.started':
      tables.setTask(task, { status: 'running' });
      break;
    case 'turn.ended':
      tables.setTask(task, { status: 'waiting' });
      break;
    case 'task.completed':
      end('completed', { report: event.report?.digest });
      break;
    case 'task.failed':
      end('failed', { error: json(event.failure) });
      break;
    case 'task.cancelled':
      end('cancelled', { error: json({ kind: 'cancelled', message: event.reason }) });
      break;
    case 'attempt.started':
      tables.insert('attempts', {
        task,
        number: event.attempt,
        model: json(event.model),
        outcome: 'running',
        usage: json(NO_USAGE),
      });
      break;
    case 'attempt.connected':
      tables.setOpenAttempt(task, { session: event.session, confirmed_model: event.confirmedModel });
      break;
    case 'attempt.failed':
      if (event.confirmedModel !== undefined)
        tables.setOpenAttempt(task, { confirmed_model: event.confirmedModel });
      tables.setOpenAttempt(task, { outcome: 'failed', error: json(event.failure) });
      break;
    case 'attempt.stopped':
      tables.setTask(task, { status: 'waiting' });
      tables.setOpenAttempt(task, { outcome: event.outcome });
      break;
    case 'usage.recorded':
      tables.addUsage(task, event.attempt, event.usage);
      break;
    case 'question.asked':
      tables.insert('questions', { id: event.question, seq, task, text: event.text.digest });
      break;
    case 'question.answered':
      tables.update('questions', { answer: event.text.digest }, { id: event.question });
      break;
    case 'result.submitted':
      tables.setRun({ result: event.result?.digest });
      break;
    default:
  }
}

function json(value: unknown): string | null {
  return value === undefined ? null : JSON.stringify(value);
}

/** The rows of one run. Table and column names come from this file alone; values are always bound. */
class Tables {
  readonly #database: Database;
  readonly #run: string;

  constructor(database: Database, run: string) {
    this.#database = database;
    this.#run = run;
  }

  insert(table: string, values: Values): void {
    const columns = Object.keys(values);
    const sql = `INSERT INTO ${table} (run, ${columns.join(', ')}) VALUES (?${', ?'.repeat(columns.length)})`;
    this.#database.statement(sql).run(this.#run, ...Object.values(values));
  }

  update(table: string, values: Values, where: Values): void {
    const key = { [table === 'runs' ? 'id' : 'run']: this.#run, ...where };
    const sql = `UPDATE ${table} SET ${equals(values).join(', ')} WHERE ${equals(key).join(' AND ')}`;
    this.#database.statement(sql).run(...Object.values(values), ...Object.values(key));
  }

  setRun(values: Values): void {
    this.update('runs', values, {});
  }

  setTask(id: string, values: Values): void {
    this.update('tasks', values, { id });
  }

  setOpenAttempt(task: string, values: Values): void {
    this.update('attempts', values, { task, outcome: 'running' });
  }

  addUsage(task: string, number: number, usage: Usage): void {
    const before = this.#database
      .statement<{ run: string; attempt: string }>(
        `SELECT runs.usage AS run, attempts.usage AS attempt FROM attempts JOIN runs ON runs.id = attempts.run
         WHERE attempts.run = ? AND task = ? AND attempts.number = ?`,
      )
      .get(this.#run, task, number);
    if (before === undefined) throw new Error(`${task} has no attempt ${number}.`);
    const sum = (stored: string): Values => ({ usage: json(addUsage(JSON.parse(stored) as Usage, usage)) });
    this.setRun(sum(before.run));
    this.update('attempts', sum(before.attempt), { task, number });
  }
}

function equals(values: Values): string[] {
  return Object.keys(values).map((column) => `${column} = ?`);
}
