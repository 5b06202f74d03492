import { setImmediate } from 'node:timers/promises';
import { ROOT_TASK } from '@farero/workflows';
import type { Database } from '../database/database.ts';
import { findText } from './texts.ts';
import { partsOf, wordsOf } from './words.ts';

/** A transaction ends after about this many, so that the owners of runs are not kept waiting. */
const EVENTS_AT_ONCE = 5000;
const RUNS_AT_ONCE = 200;

interface Behind {
  number: number;
  id: string;
  through: number;
  last: number;
  endedAt: number | null;
}

/** Indexes the objectives and reports that have come since the last call. With none, it takes no lock. */
export function updateSearchIndex(database: Database): void {
  Array.from(transactions(database));
}

const underWay = new WeakMap<Database, Promise<void>>();

/** For a server: it yields to other requests between transactions, and concurrent searches share one update. */
export function updateSearchIndexAsync(database: Database): Promise<void> {
  const update = underWay.get(database) ?? takeTurns(database).finally(() => underWay.delete(database));
  underWay.set(database, update);
  return update;
}

async function takeTurns(database: Database): Promise<void> {
  const steps = transactions(database);
  while (!steps.next().done) await setImmediate();
}

function* transactions(database: Database): Generator<void> {
  const behind = database.statement<Behind>(
    `SELECT number, id, through, ended_at AS endedAt, (SELECT max(seq) FROM events WHERE run = runs.id) AS last
     FROM search_backlog CROSS JOIN runs USING (number)
     WHERE number >= ? AND through < last ORDER BY number LIMIT ?`,
  );
  for (let from = 0; behind.get(from, 1) !== undefined;) {
    database.write(() => {
      let room = EVENTS_AT_ONCE;
      // Read under the lock, since another search may have done some.
      for (const run of behind.all(from, RUNS_AT_ONCE)) {
        const through = Math.min(run.last, run.through + room);
        indexEvents(database, run, through);
        // A run is not visited again once it is indexed, or a busy run could keep this loop going.
        from = through === run.last ? run.number + 1 : run.number;
        room -= through - run.through;
        if (room === 0) break;
      }
    });
    yield;
  }
}

function indexEvents(database: Database, run: Behind, through: number): void {
  const named = database.statement<{ seq: number; digest: string }>(
    `SELECT seq, coalesce(body ->> '$.report.digest', body ->> '$.prompt.digest') AS digest FROM events
     WHERE run = ? AND seq > ? AND seq <= ? AND type IN ('task.created', 'task.completed') AND json_valid(body)
       AND (type = 'task.completed' OR body ->> 'task' = ?)`,
  );
  const insert = database.statement('INSERT INTO run_words (rowid, words, parts) VALUES (? << 32 | ?, ?, ?)');
  for (const { seq, digest } of named.all(run.id, run.through, through, ROOT_TASK)) {
    // One damaged run must not keep the others from being searched.
    const text = findText(database, run.id, digest);
    if (text !== undefined) insert.run(run.number, seq, wordsOf(text), partsOf(text));
  }
  if (run.endedAt !== null && through === run.last)
    database.statement('DELETE FROM search_backlog WHERE number = ?').run(run.number);
  else database.statement('UPDATE search_backlog SET through = ? WHERE number = ?').run(through, run.number);
}
