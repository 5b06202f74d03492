import { createHash } from 'node:crypto';
import { decide, DEFAULT_LIMITS, initialState } from '@farero/workflows';
import { expect, test } from 'vitest';
import { openHome } from '../../../../tools/testing/open-home.ts';
import * as store from '../../src/index.ts';

const role = {
  selector: 'p/lead',
  readOnly: false,
  delegation: true,
  models: [{ provider: 'x', model: 'm1', maker: 'acme' }],
};
const plan = {
  workflow: 'p/w',
  template: { name: 'w' },
  objective: 'Go.',
  workspace: { path: '/repository' },
  roles: [role],
  limits: DEFAULT_LIMITS,
  requirements: { roles: [], checks: [] },
};

function startRun() {
  const { home, database } = openHome();
  const run = {
    home,
    database,
    journal: store.Journal.create(database, 'r1', plan),
    state: initialState(plan),
  };
  run.feed = (type, text, field = 'text') => {
    const named = store.hashText(text);
    const decision = decide(plan, run.state, { type, [field]: named.ref }, 1000);
    run.journal.append({ ...decision, texts: [named] });
    run.state = decision.state;
  };
  run.feed('start', plan.objective, 'objective');
  return run;
}

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

test('each event hashes the one before it, and the first hashes the plan', () => {
  const { database, feed } = startRun();
  feed('send', 'Hello');
  let previous = sha256(JSON.stringify(plan));
  const events = store.readEvents(database, 'r1');
  for (const { hash, version, ...event } of events) {
    expect(hash).toBe(sha256(`${previous}\n${version}\n${JSON.stringify(event)}`));
    previous = hash;
  }
  expect(events.at(-1)).toMatchObject({ type: 'message.sent', text: { digest: sha256('Hello') } });
});

test('a text comes back whole, whatever it holds', () => {
  const { database, feed } = startRun();
  const text = `'); DROP TABLE runs; --\0after a zero \u001b[2J 🧑‍🚀`;
  feed('send', text);
  expect(store.readText(database, 'r1', sha256(text))).toBe(text);
});

test('an owner that has been replaced cannot append', () => {
  const { database, feed } = startRun();
  const before = store.readEvents(database, 'r1');
  store.Journal.takeOver(database, 'r1');
  expect(() => feed('send', 'Late')).toThrow(expect.objectContaining({ code: 'run-taken-over' }));
  expect(store.readEvents(database, 'r1')).toEqual(before);
});

test('an append that fails halfway stores nothing, alone or in a wider transaction', () => {
  const { database, journal, state } = startRun();
  const before = store.readEvents(database, 'r1');
  const sent = { seq: state.seq + 1, at: 1000, type: 'message.sent', task: 't1' };
  const append = () => journal.append({ events: [sent, sent], texts: [] });
  expect(append).toThrow();
  expect(() => database.write(append)).toThrow();
  expect(store.readEvents(database, 'r1')).toEqual(before);
});

test('a checkpoint and the tail after it give the state, and only its own engine version uses it', () => {
  const run = startRun();
  run.database.write(() => {
    for (let count = 0; count < 600; count++) run.feed('send', 'Again');
  });
  const sql = (text) => run.database.statement(text);
  expect(sql("SELECT state ->> 'seq' AS seq FROM checkpoints").all()).toEqual([{ seq: 500 }]);
  expect(store.readState(run.database, 'r1', plan)).toEqual(run.state);

  // The mark shows whether the checkpoint was used.
  sql("UPDATE checkpoints SET state = json_set(state, '$.missCount', 7)").run();
  expect(store.readState(run.database, 'r1', plan)).toEqual({ ...run.state, missCount: 7 });
  sql("UPDATE checkpoints SET engine = 'another'").run();
  expect(store.readState(run.database, 'r1', plan)).toEqual(run.state);
});

test("a run's lock has one holder, and looking at it does not take or drop it", () => {
  const { home } = startRun();
  expect(store.hasOwner(home, 'r1')).toBe(false);
  const lock = store.lockRun(home, 'r1');
  expect([store.hasOwner(home, 'r1'), store.lockRun(home, 'r1'), store.hasOwner(home, 'r1')]).toEqual([
    true,
    undefined,
    true,
  ]);
  lock.release();
  expect(store.hasOwner(home, 'r1')).toBe(false);
});

test("a transcript's cursor gives each row once, also when rows are replaced and another run is pruned", () => {
  const { database } = startRun();
  store.Journal.create(database, 'r2', plan);
  const add = (run, entry, replaced) =>
    store.appendTranscript(database, run, [{ task: 't1', attempt: 1, at: 0, entry }], replaced);
  const cursor = new store.TranscriptCursor(database, 'r1');
  const next = (limit = 10) => cursor.next(limit).map(({ entry }) => entry.text);

  expect(next()).toEqual([]);
  add('r1', { text: 'prompt' });
  const running = add('r1', { text: 'running', open: true });
  expect([next(1), next(), next()]).toEqual([['prompt'], ['running'], []]);
  add('r1', { text: 'ended' }, running);
  add('r2', { text: 'other' });
  expect(next()).toEqual(['ended']);

  database.write(() => database.statement("DELETE FROM transcript WHERE run = 'r2'").run());
  add('r1', { text: 'last' });
  expect(next()).toEqual(['last']);
  expect(store.readTranscript(database, 'r1', 't1').map(({ entry }) => entry.text)).toEqual([
    'prompt',
    'ended',
    'last',
  ]);
});
