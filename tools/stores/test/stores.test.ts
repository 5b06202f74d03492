import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, expect, test } from 'vitest';
import { createMachine } from '../../../packages/cli/test/support/farero.ts';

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
