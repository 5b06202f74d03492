import { openFarero } from '@farero/sdk';
import {
  Journal,
  hashText,
  openDatabase,
  pinRevisions,
  readEvents,
  readPlan,
  readRun,
  resolveHome,
} from '@farero/store';
import { initialState, replay } from '@farero/workflows';
import { onTestFinished } from 'vitest';
import type { Machine } from '../support/farero.ts';

/** A machine's home folder, opened in this process. */
export function openHome(machine: Machine) {
  const home = resolveHome({ FARERO_HOME: machine.home });
  const database = openDatabase(home);
  const farero = openFarero({ home: machine.home, cwd: machine.work });
  onTestFinished(() => {
    farero.close();
    database.close();
  });
  const sql = (text, ...values) => database.statement(text).run(...values);
  const count = (table) => database.statement(`SELECT count(*) AS n FROM ${table}`).get().n;

  /** Stores a run again as `id`, with sound hashes. `plan` and `events` may change it on the way. */
  function copyRun(
    from,
    id,
    { plan: changePlan = (plan) => plan, events: changeEvents = (all) => all } = {},
  ) {
    const plan = changePlan(readPlan(database, readRun(database, from)));
    const bodies = readEvents(database, from).map((event) => ({
      ...event,
      version: undefined,
      hash: undefined,
    }));
    const events = changeEvents(bodies).map((event, index) => ({ ...event, seq: index + 1 }));
    const texts = database
      .statement(
        'SELECT digest, text FROM texts WHERE run = ? AND digest != (SELECT plan FROM runs WHERE id = run)',
      )
      .all(from)
      .map(({ text }) => hashText(text));
    database.write(() => {
      const state = replay(plan, events, initialState(plan));
      Journal.create(database, id, plan).append({ events, texts, state });
      pinRevisions(database, id, plan);
    });
    return id;
  }
  return { home, database, runs: farero.runs, sql, count, copyRun };
}

/** The events of a run up to the first of a type, without it. */
export const upTo = (type) => (events) =>
  events.slice(
    0,
    events.findIndex((event) => event.type === type),
  );

/** The same with more events before the first of a type. */
export const insertBefore = (type, more) => (events) => {
  const index = events.findIndex((event) => event.type === type);
  return events.toSpliced(index, 0, ...more.map((event) => ({ at: events[index].at, ...event })));
};
