import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';

const MARKED = ['<'.repeat(7) + ' ours', 'a', '='.repeat(7), 'b', '>'.repeat(7) + ' theirs', ''].join('\n');

test.each([1, 2])(
  'on a branch with nothing new, the demo reviews the last of %i commits',
  async (commits) => {
    const { git, write, ok, work } = createMachine();
    await git('init', '--initial-branch=main');
    for (const text of ['clean\n', MARKED].slice(-commits)) {
      write('notes.txt', text);
      await git('add', '.');
      await git('commit', '-m', 'Write');
    }
    expect((await ok(['demo', work])).run.report).toMatch(
      /1 finding in 1 changed file of the last commit.*notes\.txt:1/s,
    );
  },
);

test('a review that could not read a file fails, and does not pass for a clean one', async () => {
  const { git, write, json, run, work } = createMachine();
  await git('init', '--initial-branch=main');
  await git('commit', '--allow-empty', '-m', 'First');
  truncateSync(write('huge.txt', 'text\n'.repeat(2000)), 65 * 2 ** 20);
  const { exitCode, receipt } = await json(['demo', work]);
  expect([exitCode, receipt.error.code]).toEqual([1, 'verdict']);
  expect(receipt.run.report).toMatch(/review is incomplete.*huge\.txt/s);
  expect((await run(['runs', 'findings', 'last'])).stderr).toContain('findings may be missing');
});

test('a template of local roles is simulated before there is any home folder', async () => {
  const { write, ok } = createMachine();
  write('farero.json', {
    roles: { solo: { instructions: 'Work alone.' } },
    workflows: { alone: { roles: ['solo'] } },
  });
  expect((await ok(['workflows', 'start', 'alone', 'Go.', '--simulate'])).run).toMatchObject({
    status: 'completed',
    plan: { revision: null },
  });
});
