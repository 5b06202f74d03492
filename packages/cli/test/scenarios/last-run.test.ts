import { rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { askUser, scripted } from '../support/team.ts';

function createProjects(steps = [{ say: 'Done.' }]) {
  const machine = createMachine();
  const start = scripted(machine, { lead: steps });
  return {
    ...machine,
    folder: (name) => path.dirname(machine.write(`${name}/file`, '')),
    startIn: async (cwd) => (await machine.json(start, { cwd })).receipt.run.id,
    lastIn: async (cwd) => (await machine.ok(['runs', 'show', 'last'], { cwd })).run.id,
    listIn: async (cwd) => (await machine.ok(['runs', 'list', '--here'], { cwd })).runs.map(({ id }) => id),
  };
}

test('last and --here mean the runs of this checkout, from anywhere in it', async () => {
  const { folder, git, startIn, lastIn, listIn, work, root, ok, run } = createProjects();
  const [shop, source, other] = ['shop', 'shop/src', 'old/shop'].map(folder);
  const beforeInit = await startIn(source);
  expect(await listIn(shop)).toEqual([]);
  await git('init', shop);
  await git('-C', shop, 'commit', '--allow-empty', '-m', 'Begin');
  const ofOther = await startIn(other);
  expect(await lastIn(shop)).toBe(beforeInit);

  const ofShop = await startIn(source);
  const linked = path.join(shop, 'linked');
  await git('-C', shop, 'worktree', 'add', linked);
  const ofLinked = await startIn(linked);
  const link = path.join(root, 'link');
  symlinkSync(source, link);
  expect(await Promise.all([shop, link, linked, other].map(lastIn))).toEqual([
    ofShop,
    ofShop,
    ofLinked,
    ofOther,
  ]);
  rmSync(linked, { recursive: true });
  expect(await Promise.all([link, other, work].map(listIn))).toEqual([[ofShop, beforeInit], [ofOther], []]);
  expect((await ok(['runs', 'stats', '--here'], { cwd: shop })).stats.total.runs).toBe(2);

  const rows = (await run(['runs', 'list'])).stdout.trim().split('\n');
  expect(rows.map((row) => row.split(/ +/)[3])).toEqual([
    'REPOSITORY',
    'linked',
    'work/shop',
    'old/shop',
    'src',
  ]);
});

test("only a command that reads takes another folder's run for last", async () => {
  const { folder, startIn, json, run } = createProjects(askUser('Which?'));
  const [cwd, other] = ['here', 'other'].map(folder);
  const id = await startIn(other);
  const acting = ['resume', 'continue Go', 'answer q1 That', 'send Hello', 'pause', 'cancel', 'rerun'];
  for (const [command, ...rest] of acting.map((words) => words.split(' '))) {
    expect(await json(['runs', command, 'last', ...rest], { cwd })).toMatchObject({
      exitCode: 2,
      receipt: {
        error: { code: 'no-run-here', message: `${cwd} has no run. The latest is ${id}, of ${other}.` },
      },
    });
  }

  const shown = await json(['runs', 'show', 'last'], { cwd });
  expect(shown.receipt.run).toMatchObject({ id, status: 'waiting' });
  expect(shown.stderr).toBe(`warning: ${cwd} has no run, so last is ${id}, of ${other}.\n`);
  expect((await run(['runs', 'show', 'last'], { cwd: other })).stderr).toBe('');

  const resumed = await json(['runs', 'resume', id], { cwd });
  expect(resumed.stderr.match(/^warning: Run.*/gm)).toEqual([
    `warning: Run ${id} belongs to another folder: ${other}`,
  ]);
  expect(await run(['runs', 'cancel', 'last'], { cwd: other })).toMatchObject({
    exitCode: 0,
    stderr: expect.not.stringContaining('warning'),
  });
});

test('in a plain folder with no run of its own, last is that of a project below it, which is named', async () => {
  const { folder, startIn, json, git, work, root, write } = createProjects(askUser('Which?'));
  const below = folder('project');
  const id = await startIn(below);
  await startIn(path.dirname(write(path.join(root, 'elsewhere/file'), '')));
  expect(await json(['runs', 'send', 'last', 'Hello'])).toMatchObject({
    receipt: { run: { id } },
    stderr: expect.stringContaining(`Run ${id} belongs to another folder: ${below}`),
  });

  await git('init', below);
  await git('init', work);
  expect((await json(['runs', 'cancel', 'last'])).receipt.error.code).toBe('no-run-here');
});
