import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';
import { scripted } from '../support/team.ts';

/** The working folder is on `feat`, two commits past `main`. The first of them has a defect. */
async function createFeature() {
  const machine = createMachine();
  const { git, write } = machine;
  await git('init', '--initial-branch=main');
  await git('commit', '--allow-empty', '-m', 'First');
  await git('switch', '--create', 'feat');
  write('notes.txt', `${'<'.repeat(7)} HEAD\n`);
  await git('add', '.');
  await git('commit', '-m', 'Second');
  await git('commit', '--allow-empty', '-m', 'Third');
  const shallowClone = async (branch) => {
    await git('clone', '--depth=1', '--branch', branch, `file://${machine.work}`, '../shallow');
    return path.join(machine.root, 'shallow');
  };
  const start = scripted(machine, { lead: [{ say: '{{prompt}}' }] });
  return { ...machine, shallowClone, start, mergeBase: (await git('rev-parse', 'main')).trim() };
}

test('the plan, the run and its repeats say why the base was chosen', async () => {
  const { run, ok, json, start, mergeBase } = await createFeature();
  const plan = start.with(1, 'plan');
  const line = new RegExp(`Base +main \\(the nearest default branch; from ${mergeBase.slice(0, 12)}\\)`);
  expect((await run(plan)).stdout).toMatch(line);
  expect((await ok([...plan, '--base', 'HEAD~1'])).plan.workspace.baseReason).toBe('given');

  const { run: first } = await ok(start);
  expect(first.plan.workspace).toMatchObject({ base: 'main', baseReason: 'default-branch', mergeBase });
  expect(first.report).toContain(`The base to compare with is main: \`git diff ${mergeBase}\``);
  expect((await run(['runs', 'show', first.id])).stdout).toMatch(line);
  for (const again of [
    ['rerun', first.id],
    ['continue', first.id, 'More.'],
  ]) {
    const { workspace } = (await json(['runs', ...again])).receipt.run.plan;
    expect(workspace).toMatchObject({ base: 'main', baseReason: 'earlier-run', mergeBase });
  }
});

test('with no base the demo is refused, and works after the command that it gives', async () => {
  const { json, ok, launch, shallowClone } = await createFeature();
  const cwd = await shallowClone('feat');
  const { exitCode, receipt } = await json(['demo', cwd]);
  expect([exitCode, receipt.error.code]).toEqual([4, 'no-base']);
  expect((await ok(['runs', 'list'])).runs).toEqual([]);

  const [command] = /git fetch .*/.exec(receipt.error.hint);
  expect((await launch('sh', ['-c', command], { cwd })).exitCode).toBe(0);
  expect((await ok(['demo', cwd])).run.report).toContain('notes.txt:1');
});

test('the demo takes a shallow clone of the default branch, and no folder without git', async () => {
  const { json, ok, write, shallowClone } = await createFeature();
  expect((await ok(['demo', await shallowClone('main')])).run.status).toBe('completed');
  const plain = path.dirname(write('../plain/notes.txt', ''));
  expect((await json(['demo', plain])).receipt.error).toMatchObject({
    code: 'no-base',
    message: expect.stringContaining('not in a git repository'),
  });
});

test('with no base another run warns, and tells its agents', async () => {
  const { run, start, shallowClone } = await createFeature();
  const cwd = await shallowClone('feat');
  const warning = /^warning: There is no base.*git fetch --unshallow origin/m;
  expect((await run(start.with(1, 'plan'), { cwd })).stdout).toMatch(/Base +none\n/);
  const { exitCode, stdout, stderr } = await run(start, { cwd });
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(warning)]);
  expect(stdout).toMatch(/There is no base to compare with.*say so in your report/);
  expect((await run(['runs', 'continue', 'last', 'More.'], { cwd })).stderr).toMatch(warning);
});
