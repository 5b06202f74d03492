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
      return tables.setRun({ started_at: event.at });
    case 'run.waiting':
      return tables.setRun({ status: 'waiting' });
    case 'run.paused':
      return tables.setRun({ status: 'paused', reason: json(event.reason) });
    case 'run.resumed':
      return tables.setRun({ status: 'running', reason: null, limits: json(event.limits) });
    case 'run.ending':
      return tables.setRun({ status: 'running', reason: null });
    default: {
      const status = event.type.slice('run.'.length);
      return tables.setRun({
        status,
        ended_at: event.at,
        reason: json(event.reason),
        changes: json(event.changes),
      });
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
      return tables.setRun({ task_count: Number(task.slice(1)) });
    }
    case 'task.started':
      return tables.setTask(task, { status: 'running', started_at: at });
    case 'turn.started':
      return tables.setTask(task, { status: 'running' });
    case 'turn.ended':
      return tables.setTask(task, { status: 'waiting' });
    case 'task.completed':
      return end('completed', { report: event.report?.digest });
    case 'task.failed':
      return end('failed', { error: json(event.failure) });
    case 'task.cancelled':
      return end('cancelled', { error: json({ kind: 'cancelled', message: event.reason }) });
    case 'attempt.started':
      return tables.insert('attempts', {
        task,
        number: event.attempt,
        model: json(event.model),
        outcome: 'running',
        usage: json(NO_USAGE),
      });
    case 'attempt.connected':
      return tables.setOpenAttempt(task, { session: event.session, confirmed_model: event.confirmedModel });
    case 'attempt.failed':
      if (event.confirmedModel !== undefined)
        tables.setOpenAttempt(task, { confirmed_model: event.confirmedModel });
      return tables.setOpenAttempt(task, { outcome: 'failed', error: json(event.failure) });
    case 'attempt.stopped':
      tables.setTask(task, { status: 'waiting' });
      return tables.setOpenAttempt(task, { outcome: event.outcome });
    case 'usage.recorded':
      return tables.addUsage(task, event.attempt, event.usage);
    case 'question.asked':
      return tables.insert('questions', { id: event.question, seq, task, text: event.text.digest });
    case 'question.answered':
      return tables.update('questions', { answer: event.text.digest }, { id: event.question });
    case 'result.submitted':
      return tables.setRun({ result: event.result?.digest });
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
