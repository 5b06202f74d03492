import { setImmediate } from 'node:timers/promises';
import { ROOT_TASK } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { findText } from './texts.ts';
import { partsOf, wordsOf } from './words.ts';

/** Each step is one transaction. Short ones keep the owners of runs from waiting for the write lock. */
const MAX_EVENTS_PER_STEP = 5000;
const MAX_RUNS_PER_STEP = 200;
const SEARCHED_EVENTS = `'task.created', 'task.completed', 'task.failed', 'task.cancelled', 'attempt.failed',
  'run.waiting', 'run.paused', 'run.failed', 'run.cancelled'`;

interface BacklogRun {
  number: number;
  id: string;
  through: number;
  last: number;
  endedAt: number | null;
  heading: string;
}

/** Indexes the objectives, reports and failures that are new since the last call. If there are none, it takes no lock. */
export function updateSearchIndex(database: Database): void {
  Array.from(indexSteps(database));
}

const pendingUpdates = new WeakMap<Database, Promise<void>>();

/** For a server: it yields to other requests between transactions, and concurrent searches share one update. */
export function updateSearchIndexAsync(database: Database): Promise<void> {
  const update =
    pendingUpdates.get(database) ?? indexInSteps(database).finally(() => pendingUpdates.delete(database));
  pendingUpdates.set(database, update);
  return update;
}

async function indexInSteps(database: Database): Promise<void> {
  const steps = indexSteps(database);
  while (!steps.next().done) await setImmediate();
}

function* indexSteps(database: Database): Generator<void> {
  const backlog = database.statement<BacklogRun>(
    `SELECT number, id, through, ended_at AS endedAt, (SELECT max(seq) FROM events WHERE run = runs.id) AS last,
       concat_ws(' ', heading ->> 'title', heading ->> 'context') AS heading
     FROM search_backlog CROSS JOIN runs USING (number)
     WHERE number >= ? AND through < last ORDER BY number LIMIT ?`,
  );
  for (let from = 0; backlog.get(from, 1) !== undefined;) {
    database.write(() => {
      let eventsLeft = MAX_EVENTS_PER_STEP;
      // Read again under the lock, since another search may have indexed some of these.
      for (const run of backlog.all(from, MAX_RUNS_PER_STEP)) {
        const through = Math.min(run.last, run.through + eventsLeft);
        indexEvents(database, run, through);
        // A run is not visited again once it is indexed, or a busy run could keep this loop going.
        from = through === run.last ? run.number + 1 : run.number;
        eventsLeft -= through - run.through;
        if (eventsLeft === 0) break;
      }
    });
    yield;
  }
}

function indexEvents(database: Database, run: BacklogRun, through: number): void {
  const searchable = database.statement<{
    seq: number;
    type: string;
    digest: string | null;
    failure: string;
  }>(
    `SELECT seq, type, coalesce(body ->> '$.report.digest', body ->> '$.prompt.digest') AS digest,
       concat_ws(' ', body ->> '$.failure.kind', body ->> '$.failure.message', body ->> '$.reason.code',
         body ->> '$.reason.message', iif(type = 'task.cancelled', body ->> 'reason', NULL)) AS failure
     FROM events
     WHERE run = ? AND seq > ? AND seq <= ? AND type IN (${SEARCHED_EVENTS}) AND json_valid(body)
       AND (type != 'task.created' OR body ->> 'task' = ?)`,
  );
  const insert = database.statement('INSERT INTO run_words (rowid, words, parts) VALUES (? << 32 | ?, ?, ?)');
  for (const { seq, type, digest, failure } of searchable.all(run.id, run.through, through, ROOT_TASK)) {
    // One damaged run must not keep the others from being searched.
    const body = digest === null ? failure : (findText(database, run.id, digest) ?? '');
    const text = type === 'task.created' ? `${run.heading}\n${body}` : body;
    if (text !== '') insert.run(run.number, seq, wordsOf(text), partsOf(text));
  }
  if (run.endedAt !== null && through === run.last)
    database.statement('DELETE FROM search_backlog WHERE number = ?').run(run.number);
  else database.statement('UPDATE search_backlog SET through = ? WHERE number = ?').run(through, run.number);
}
