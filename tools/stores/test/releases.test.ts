// Each archive in `releases` was saved with that release's own build, by tools/stores/release/save.ts.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, describe, expect, test } from 'vitest';
import { createMachine } from '../../../packages/cli/test/support/farero.ts';
import { hasSandbox } from '../../testing/sandbox.ts';
import { RELEASE_FOLDER } from '../release/folder.ts';
import { RUNS } from '../release/runs.ts';

const RELEASES = path.join(import.meta.dirname, 'releases');
const WORK = path.join(RELEASE_FOLDER, 'work');
/** Text for people, which a release may word anew. */
const REWORDED = ['summary', 'title'];

async function removeFolder() {
  // Revisions are read-only.
  await execa('chmod', ['-R', 'u+w', RELEASE_FOLDER], { reject: false });
  await execa('rm', ['-rf', RELEASE_FOLDER]);
}
afterAll(removeFolder);

async function restore(archive) {
  await removeFolder();
  mkdirSync(RELEASE_FOLDER);
  await execa('tar', [
    '--extract',
    '--no-same-owner',
    '--file',
    path.join(RELEASES, archive),
    '-C',
    RELEASE_FOLDER,
  ]);
  const machine = createMachine();
  machine.env.FARERO_HOME = path.join(RELEASE_FOLDER, 'home');
  const read = (file) => readFileSync(path.resolve(WORK, file), 'utf8');
  const printed = JSON.parse(read('../printed.json'), (key, value) =>
    REWORDED.includes(key) ? undefined : value,
  );
  const ids = Object.fromEntries(printed['runs list'].runs.map(({ id, labels }) => [labels.case, id]));
  const farero = (words) => machine.ok(words.split(' '), { cwd: WORK });

  /** Drives a run to its end, and checks that the record which two releases wrote is whole. */
  async function finish(words) {
    const { run } = await farero(words);
    expect(run).toMatchObject({ status: 'completed', report: 'Reviewed.' });
    expect((await farero(`runs verify ${run.id}`)).verified).toBe(true);
    return run;
  }
  return { ...machine, printed, ids, read, farero, finish };
}

describe.each(readdirSync(RELEASES))('what %s stored', (archive) => {
  test('reads as that release printed it', async () => {
    const { printed, farero } = await restore(archive);
    for (const [words, receipt] of Object.entries(printed)) {
      // A plan is refused on a machine with no sandbox.
      if (hasSandbox || !words.startsWith('workflows plan'))
        expect(await farero(words), words).toMatchObject(receipt);
    }
  });

  test('verifies, exports and is found', async () => {
    const { ids, farero } = await restore(archive);
    for (const id of Object.values(ids)) {
      expect((await farero(`runs verify ${id}`)).verified).toBe(true);
      expect((await farero(`runs export ${id} --format html --transcripts`)).text).toContain(id);
    }
    expect((await farero('runs list --search nobody')).runs).toMatchObject([{ id: ids.alone }]);
    const { commands } = JSON.parse((await farero(`runs export ${ids.completed} --format json`)).text);
    expect(commands).toMatchObject([{ stdout: 'us 9\n' }]);
  });

  test('an operation that is tried again starts no second run', async () => {
    const { ids, farero } = await restore(archive);
    const start = 'workflows start team/go --simulate ../script.json --label case=completed';
    expect((await farero(`${start} ${RUNS.completed.flags}`)).run.id).toBe(ids.completed);
  });

  test('keeps its key, its configuration and the revision before', async () => {
    const { farero } = await restore(archive);
    expect((await farero('plugins run team show')).stdout).toBe('us 9\n');
    expect((await farero('plugins rollback team')).version).toBe('1.0.0');
    expect((await farero('plugins run team show')).stdout).toBe('us 9\n');
  });

  describe.runIf(hasSandbox)('goes on', () => {
    test('from a question, and from a request for permission', async () => {
      const { ids, finish, read } = await restore(archive);
      await finish(`runs answer ${ids.question} q1 Yes.`);
      await finish(`runs answer ${ids.permission} q1 yes`);
      expect(read('asked.txt')).toBe('written\n');
    });

    test('from a pause or a kill in the checkout', async () => {
      const { ids, finish, read, write } = await restore(archive);
      write(path.join(WORK, 'released'), '');
      await finish(`runs resume ${ids.pausedInPlace} --max-tasks 9`);
      const { changes } = await finish(`runs resume ${ids.killed}`);
      expect(changes.files).toContain('killed.txt');
      expect(read('app.js')).toBe('one\nwritten\n');
    });

    test('from a pause in private clones, whose work can then be applied', async () => {
      const { ids, finish, farero, read } = await restore(archive);
      const run = await finish(`runs resume ${ids.pausedWorktree} --max-tasks 9`);
      expect(run.tasks[1]).toMatchObject({ report: 'Built.', attempts: [{ outcome: 'completed' }] });
      expect(existsSync(path.join(WORK, 'paused-clone.txt'))).toBe(false);
      for (const id of [ids.pausedWorktree, ids.worktree]) await farero(`runs apply ${id}`);
      expect(read('paused-clone.txt')).toContain('written');
      expect(read('clone.txt')).toBe('written\n');
    });

    test.each(['failed', 'cancelled', 'worktree'])('from the ended run `%s`', async (label) => {
      const { ids, finish } = await restore(archive);
      await finish(`runs continue ${ids[label]} Again.`);
    });

    test('as a rerun', async () => {
      const { ids, finish } = await restore(archive);
      expect((await finish(`runs rerun ${ids.completed}`)).result).toBe(7);
    });
  });
});
