import { NO_USAGE, type RunEvent } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { json, Tables, type Values } from './tables.ts';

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
      break;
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
      tables.insert('questions', {
        id: event.question,
        seq,
        task,
        text: event.text.digest,
        call: event.call,
      });
      break;
    case 'question.answered':
      tables.update(
        'questions',
        { answer: event.text.digest, granted: event.granted ? 1 : null },
        { id: event.question },
      );
      break;
    case 'work.recorded':
      tables.setTask(task, { work: json(event.work) });
      break;
    case 'result.submitted':
      tables.setRun({ result: event.result?.digest });
      break;
    default:
  }
}
