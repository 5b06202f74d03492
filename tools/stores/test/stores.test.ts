import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, expect, test } from 'vitest';
import { createMachine } from '../../../packages/cli/test/support/farero.ts';
import { hasSandbox } from '../../testing/sandbox.ts';

const HOMES = path.join(import.meta.dirname, 'homes');
/** The workspace that the saved plans name. */
const WORK = '/tmp/farero-stored/work';

afterAll(() => rmSync(WORK, { recursive: true, force: true }));

function restore(version) {
  const machine = createMachine();
  cpSync(path.join(HOMES, version), machine.home, { recursive: true });
  mkdirSync(WORK, { recursive: true });
  return machine;
}

test.each(readdirSync(HOMES))(
  'a store of version %s opens whole, and its paused run resumes',
  async (version) => {
    const { ok } = restore(version);
    expect((await ok(['plugins', 'list'])).plugins).toMatchObject([{ name: 'change-review' }]);
    const [paused, finished] = (await ok(['runs', 'list'])).runs;
    expect([paused.status, finished.status]).toEqual(['paused', 'completed']);

    const { run } = await ok(['runs', 'show', finished.id]);
    expect(run).toMatchObject({ report: expect.stringContaining('It stands.'), usage: { cost: 0.5 } });
    expect(run.findings).toMatchObject(version < 11 ? [] : [{ title: 'A defect', status: 'confirmed' }]);
    expect((await ok(['plugins', 'inspect', '--operation', 'first'])).run.report).toBe(run.report);
    expect((await ok(['runs', 'events', finished.id])).events.at(-1).type).toBe('run.completed');
    const { transcripts } = await ok(['runs', 'transcript', finished.id, 'reviewer']);
    expect(transcripts[0].entries.at(-1).text).toBe('One defect.');

    const resumed = (await ok(['runs', 'resume', paused.id, '--max-tasks', '3'])).run;
    expect(resumed.tasks.slice(1)).toMatchObject([
      { report: 'One defect.', attempts: [{ outcome: 'completed' }] },
      { report: 'It stands.' },
    ]);
    for (const { id } of [paused, finished]) expect((await ok(['runs', 'verify', id])).verified).toBe(true);
  },
);

/** Changes the stored plan of the paused run. Only `runs verify` can tell. */
function editPausedPlan(home, edit) {
  const database = new Sqlite(path.join(home, 'farero.db'));
  const isPlan = `(run, digest) = (SELECT id, plan FROM runs WHERE status = 'paused')`;
  const plan = JSON.parse(database.prepare(`SELECT text FROM texts WHERE ${isPlan}`).pluck().get());
  edit(plan);
  database.prepare(`UPDATE texts SET text = ? WHERE ${isPlan}`).run(JSON.stringify(plan));
  database.close();
}

// Up to store version 8, a plan listed the person's package caches as writable by default.
test.runIf(hasSandbox).each([
  ['does not write the cache that its plan lists', false, 'theirs\n'],
  ["writes that cache if today's settings list it", true, 'theirs\nplanted\n'],
])('a run that was paused at store version 8 resumes sealed, and %s', async (_, isListed, expected) => {
  const { ok, write, home, env } = restore('8');
  const entry = write(path.join(env.HOME, '.npm/_cacache/entry'), 'theirs\n');
  const secret = write(path.join(env.HOME, '.ssh/id'), 'dummy-secret\n');
  const writable = [path.dirname(entry)];
  if (isListed) write(path.join(home, 'settings.json'), { writable });
  editPausedPlan(home, (plan) => {
    const { roles } = JSON.parse(plan.simulate.script);
    roles.lead.unshift({
      run: ['sh', '-c', `echo planted >> '${entry}'; cat '${entry}' '${secret}' > seen`],
    });
    Object.assign(plan, { writable, simulate: { script: JSON.stringify({ roles }) } });
    for (const role of plan.roles) role.enforcement = 'os';
    plan.roles[0].readOnly = false;
  });

  const seen = path.join(WORK, 'seen');
  rmSync(seen, { force: true });
  expect((await ok(['runs', 'resume', 'last', '--max-tasks', '3'], { cwd: WORK })).run.status).toBe(
    'completed',
  );
  expect(readFileSync(seen, 'utf8')).toBe('theirs\nplanted\n');
  expect(readFileSync(entry, 'utf8')).toBe(expected);
});

test('a store from a newer release is refused, and left as it is', async () => {
  const { home, json } = restore('3');
  const file = path.join(home, 'farero.db');
  const database = new Sqlite(file);
  database.pragma('user_version = 999');
  database.close();
  const before = readFileSync(file);
  for (const words of ['runs list', 'runs resume last']) {
    expect(await json(words.split(' '))).toMatchObject({
      exitCode: 5,
      receipt: { error: { code: 'store-too-new' } },
    });
  }
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('a store that was cut to nothing is not taken for a new one, by doctor either', async () => {
  const { home, json } = restore('8');
  truncateSync(path.join(home, 'farero.db'));
  expect(await json(['runs', 'list'])).toMatchObject({
    exitCode: 5,
    receipt: { error: { code: 'store-corrupt' } },
  });
  expect((await json(['doctor'])).receipt.checks).toContainEqual(
    expect.objectContaining({ name: 'store', status: 'problem' }),
  );
});
