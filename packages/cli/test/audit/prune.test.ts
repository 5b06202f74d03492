import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { runFolder } from '@farero/store';
import { expect, test } from 'vitest';
import { createRepository } from '../scenarios/support/team.ts';
import { createMachine } from '../support/farero.ts';
import { scripted } from '../support/team.ts';
import { insertBefore, openHome, upTo } from './support.ts';

const DAY = 86_400_000;
const following = (run, origin = run) => ({ plan: (plan) => ({ ...plan, continues: { run, origin } }) });
const codesOf = ({ skipped }) => Object.fromEntries(skipped.map(({ id, code }) => [id, code]));

test('prune deletes what is old, and keeps what is unfinished, unsaved or needed', async () => {
  const machine = createMachine();
  const start = [...scripted(machine, { lead: [{ say: 'Done.' }] }), '--operation', 'first'];
  const { run } = await machine.ok(start);
  const { home, database, runs, sql, count, copyRun } = openHome(machine);
  const copy = (id, changes) => {
    mkdirSync(runFolder(home, id));
    return copyRun(run.id, id, changes);
  };
  const ids = async () => (await runs.list()).map(({ id }) => id).reverse();
  const clone = path.dirname(machine.write('../clone/stash', ''));
  const work = { type: 'work.recorded', task: 't1', work: { unsaved: { path: clone, reason: 'A stash.' } } };
  copy('old', { events: (events) => events.map((event) => ({ ...event, at: event.at - 9 * DAY })) });
  copy('open', { events: upTo('turn.ended') });
  copy('unsaved', { events: insertBefore('run.ending', [work]) });
  copy('a1');
  copy('a2', following('a1'));
  copy('b1');
  copy('b2', following('b1'));
  copy('b3', following('b2', 'b1'));
  const all = await ids();

  await expect(runs.prune({})).rejects.toMatchObject({ code: 'selection-needed' });
  await expect(runs.prune({ keep: -1 })).rejects.toMatchObject({ code: 'bad-value' });
  expect(await runs.prune({ olderThanMs: 7 * DAY, dryRun: true })).toEqual({ pruned: ['old'], skipped: [] });
  expect((await runs.prune({ olderThanMs: 7 * DAY, keep: 8 })).pruned).toEqual([]);
  const planned = await runs.prune({ keep: 1, dryRun: true });
  expect(planned.pruned).toEqual([run.id, 'old', 'a1', 'a2']);
  expect(codesOf(planned)).toEqual({
    open: 'unfinished',
    unsaved: 'unsaved-work',
    b1: 'linked',
    b2: 'linked',
  });
  const refused = await machine.json(['runs', 'prune', '--keep', '1']);
  expect([refused.exitCode, refused.receipt.error.code]).toEqual([4, 'approval-needed']);
  expect(refused.stderr).toMatch(/Would delete 4 runs.*Skipped\n +open +It has not ended/s);
  expect(await ids()).toEqual(all);

  // A run is continued while the person is being asked.
  const done = await runs.prune({ keep: 1, approve: async () => Boolean(copy('a3', following('a2', 'a1'))) });
  expect([done.pruned, codesOf(done).a1, codesOf(done).a2]).toEqual([[run.id, 'old'], 'linked', 'linked']);
  expect(readdirSync(home.runs).sort()).toEqual((await ids()).sort());
  expect(count(`texts WHERE run = 'old'`) + count(`operations WHERE id = 'first' AND receipt NOT NULL`)).toBe(
    0,
  );
  expect((await machine.json(start)).receipt.error.code).toBe('run-pruned');

  // The other way round. `detach` is read once the follow-up is planned, just before it is stored.
  const late = {
    get detach() {
      sql(`DELETE FROM runs WHERE id = 'late'`);
      return false;
    },
  };
  copyRun('a1', 'late');
  await expect(runs.continue('late', 'Go on.', late)).rejects.toMatchObject({ code: 'unknown-run' });
  expect(count(`runs WHERE continues = 'late'`)).toBe(0);

  // What kills leave: a note for a deletion that was committed and one that was not, and a start with no receipt.
  mkdirSync(runFolder(home, 'stranger'));
  machine.write(path.join(home.runs, 'pruned-1.json'), [{ run: 'late' }, { run: 'open' }]);
  sql(`UPDATE operations SET new_run = 'a1', receipt_run = NULL WHERE id = 'first'`);
  rmSync(clone, { recursive: true });
  database.write(() => {
    for (let index = 0; index < 600; index++) copyRun('a1', `many${index}`);
  });
  expect((await runs.prune({ keep: 0 })).pruned).toHaveLength(607);
  expect([await ids(), readdirSync(home.runs).sort()]).toEqual([['open'], ['open', 'stranger']]);
  expect((await machine.json(start)).receipt.error.code).toBe('run-pruned');

  await runs.cancel('open');
  sql('UPDATE revisions SET held_until = 0');
  await runs.prune({ keep: 0 });
  expect([count('runs'), count('revisions'), readdirSync(home.revisions)]).toEqual([0, 0, []]);
});

test('prune leaves branches alone, and drops the refs of those that are gone', async () => {
  const machine = createMachine();
  await createRepository(machine);
  const steps = { lead: [{ run: ['sh', '-c', 'echo new > new.js'] }, { say: 'Done.' }] };
  const kept = (await machine.ok([...scripted(machine, steps), '--worktree'])).run.id;
  const dropped = (await machine.json(['runs', 'rerun', kept, '--detach'])).receipt.run.id;
  await machine.ok(['runs', 'wait', dropped]);
  await machine.git('branch', '-D', `farero/${dropped}`);

  const { stdout } = await machine.run(['runs', 'prune', '--keep', '0', '--yes']);
  expect(stdout).toBe(`Deleted 2 runs.\n  ${kept}\n  ${dropped}\n`);
  const refs = await machine.git('for-each-ref', '--format=%(refname)', 'refs/farero', 'refs/heads/farero');
  expect(refs.replace(/tip-\w+/, 'tip-START')).toBe(
    `refs/farero/farero/${kept}/from\nrefs/farero/farero/${kept}/tip-START\nrefs/farero/farero/${kept}/to\nrefs/heads/farero/${kept}\n`,
  );
  expect(await machine.git('show', `farero/${kept}:new.js`)).toBe('new\n');
  expect(existsSync(path.join(machine.home, 'runs', kept))).toBe(false);
});

test('prune looks at a clone as it is now, and passes over what --setup and --check left there', async () => {
  const machine = createMachine();
  await createRepository(machine);
  machine.write('.git/info/exclude', '*.out\n');
  const steps = { lead: [{ run: ['sh', '-c', 'echo new > new.js'] }, { say: 'Done.' }] };
  const commands = ['--setup', 'echo 1 > setup.out', '--check', 'echo 1 > check.out'];
  const { run } = await machine.ok([...scripted(machine, steps), '--worktree', ...commands]);
  expect(run.unsaved).toEqual([]);
  const { runs } = openHome(machine);
  const clone = path.join(machine.home, 'runs', run.id, 'worktree/clone');
  expect(readdirSync(clone)).toEqual(expect.arrayContaining(['check.out', 'setup.out']));

  // The person works there while they are being asked.
  const approve = async () => Boolean(machine.write(path.join(clone, 'wip.txt'), 'mine'));
  expect(await runs.prune({ keep: 0, approve })).toMatchObject({
    pruned: [],
    skipped: [
      {
        code: 'unsaved-work',
        message: expect.stringContaining(`${clone}. It has changes that were not saved: wip.txt.`),
      },
    ],
  });
  rmSync(path.join(clone, 'wip.txt'));
  expect((await runs.prune({ keep: 0 })).pruned).toEqual([run.id]);
});

test('prune keeps a clone that a worker has set aside, even if no record names it', async () => {
  const machine = createMachine();
  const { run } = await machine.ok(scripted(machine, { lead: [{ say: 'Done.' }] }));
  const { home, runs } = openHome(machine);
  const kept = path.join(runFolder(home, run.id), 'kept/2-t1');
  mkdirSync(kept, { recursive: true });
  expect((await runs.prune({ keep: 0 })).skipped).toMatchObject([{ message: expect.stringContaining(kept) }]);
  rmSync(kept, { recursive: true });
  expect((await runs.prune({ keep: 0 })).pruned).toEqual([run.id]);
});
