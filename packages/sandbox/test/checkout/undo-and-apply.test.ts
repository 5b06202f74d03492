import { copyFileSync, existsSync, readFileSync, rmSync, statSync, chmodSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasSandbox } from '../../../../tools/testing/sandbox.ts';
import { treeState } from '../../../../tools/testing/tree-state.ts';
import { commit, git, repository, write } from '../support/files.ts';
import { begin } from '../support/saving.ts';
import { openRecord } from './support.ts';

const LINES = '1\n2\n3\n4\n5\n';
const read = (top, file) => readFileSync(join(top, file), 'utf8');

async function workOn(top, files) {
  const clone = await begin(top, { sandboxed: hasSandbox });
  write(clone.work, files);
  return { ...clone, saved: (await clone.save()).saved };
}

test('undo leaves later edits: in the same file, and in a folder that the run made', async () => {
  const top = repository({ a: LINES });
  const run = await openRecord(top);
  await run.round(() => write(top, { a: 'run\n2\n3\n4\n5\n', 'new/run': '' }));
  write(top, { a: 'run\n2\n3\n4\nmine\n', 'new/mine': '' });
  await run.undo();
  expect([read(top, 'a'), git(top, 'ls-files', '--others')]).toEqual(['1\n2\n3\n4\nmine\n', 'new/mine']);
  expect((await run.undo()).files).toEqual([]);
});

test('on a conflict undo changes nothing, and its copies are the way out', async () => {
  const top = write(repository({ a: LINES }), { draft: 'draft' });
  const run = await openRecord(top);
  const first = treeState(top);
  await run.round('echo run > a; echo run > new; rm draft');
  const before = treeState(write(top, { a: 'mine\n', new: 'mine\n' }));

  const error = await run.undo().catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'edit-conflict', message: expect.stringContaining('a, new') });
  expect(treeState(top)).toEqual(before);
  for (const { path, wanted } of error.details.conflicts) {
    rmSync(join(top, path));
    if (wanted) copyFileSync(wanted, join(top, path));
  }
  await run.undo();
  expect({ ...treeState(top), a: read(top, 'a') }).toEqual({ ...first, a: LINES });
});

test('an edit that is made while the person is asked stays', async () => {
  const top = repository({ a: LINES });
  const run = await openRecord(top);
  await run.round(() => write(top, { a: 'run\n2\n3\n4\n5\n' }));
  await expect(run.undo(async () => false)).rejects.toMatchObject({ code: 'approval-needed' });
  await run.undo(async () => Boolean(write(top, { a: 'run\n2\n3\n4\nmine\n' })));
  expect(read(top, 'a')).toBe('1\n2\n3\n4\nmine\n');
});

test("undo works on a branch that was made for the changes, and not on another's files", async () => {
  const top = repository();
  git(top, 'switch', '--create', 'feature');
  commit(top, { feature: '1' });
  const run = await openRecord(top);
  await run.round('rm feature');
  git(top, 'switch', 'main');
  await expect(run.undo()).rejects.toMatchObject({
    code: 'other-branch',
    hint: expect.stringContaining('feature'),
  });
  git(top, 'switch', '--create', 'fix', 'feature');
  git(top, 'rm', 'feature');
  git(top, 'commit', '--message', 'Remove');
  await run.undo();
  expect(git(top, 'status', '--short')).toBe('?? feature');
});

test("a writer's commit is taken back, unless the person has committed on it", async () => {
  const top = repository();
  const [run, first] = [await openRecord(top), git(top, 'rev-parse', 'HEAD')];
  await run.round(() => commit(top, { run: '1' }));
  expect([(await run.undo()).git, git(top, 'rev-parse', 'HEAD')]).toEqual(['restored', first]);
  await run.apply();
  const mine = commit(top, { mine: '1' });
  expect([(await run.undo()).git, git(top, 'rev-parse', 'HEAD')]).toEqual(['left', mine]);
  expect(git(top, 'status', '--short')).toBe(' D run');
});

test('apply merges with an edit of a nearby line, keeps modes, and stages nothing', async () => {
  const top = repository({ a: LINES });
  const { saved } = await workOn(top, { a: 'agent\n2\n3\n4\n5\n', 'deep/new': '#!new' });
  chmodSync(join(write(top, { a: '1\n2\nmine\n4\n5\n' }), 'a'), 0o600);
  const run = await openRecord(top, { sandboxed: hasSandbox });
  expect(await run.apply(saved)).toMatchObject({
    files: [{ path: 'a' }, { path: 'deep/new' }],
    conflicts: [],
  });
  expect([read(top, 'a'), git(top, 'status', '--short')]).toEqual([
    'agent\n2\nmine\n4\n5\n',
    ' M a\n?? deep/',
  ]);
  expect(['a', 'deep/new'].map((name) => statSync(join(top, name)).mode & 0o707)).toEqual([0o600, 0o705]);

  expect((await run.apply(saved)).files).toEqual([]);
  await run.undo();
  expect(existsSync(join(top, 'deep'))).toBe(false);
});

test('a conflict is marked once and named until it is settled; other kinds leave the file', async () => {
  const top = repository({ a: LINES, bin: '\0a', gone: '1' });
  const { saved } = await workOn(top, { a: 'agent\n2\n3\n4\n5\n', bin: '\0agent', gone: '2', 'file/x': '1' });
  rmSync(join(write(top, { a: 'mine\n2\n3\n4\n5\n', bin: '\0mine', file: 'mine' }), 'gone'));
  const [run, before] = [await openRecord(top), treeState(top)];
  for (let time = 0; time < 2; time++)
    expect((await run.apply(saved)).conflicts).toEqual(['a', 'bin', 'file/x', 'gone']);
  const marked = '<<<<<<< yours\nmine\n=======\nagent\n>>>>>>> farero/t1\n2\n3\n4\n5\n';
  expect(treeState(top)).toEqual({ ...before, a: `100644 ${marked}` });
  await run.undo();
  expect(treeState(top)).toEqual(before);
});

test("a submodule's new commit is named, since only git can take it in", async () => {
  const top = repository();
  const [from, other] = [git(top, 'rev-parse', 'HEAD'), commit(repository(), { b: '1' })];
  git(top, 'update-index', '--add', '--cacheinfo', `160000,${other},sub`);
  const to = git(top, 'commit-tree', '-m', 'Add', git(top, 'write-tree'));
  const run = await openRecord(top);
  expect(await run.apply({ branch: 'farero/t1', from, to })).toEqual({ files: [], conflicts: ['sub'] });
});

test('work that the person has discarded is applied again', async () => {
  const top = repository();
  const [{ saved }, run] = [await workOn(top, { 'a.txt': 'two\n', new: '1' }), await openRecord(top)];
  await run.apply(saved);
  git(top, 'restore', '.');
  await run.apply(saved);
  expect(read(top, 'a.txt')).toBe('two\n');
});

test.each(['applied', 'merged', 'left'])(
  "a follow-up's work goes on top of earlier work that was %s",
  async (fate) => {
    const top = repository();
    const { saved: first, work, save } = await workOn(top, { 'a.txt': 'one\ntwo\n', dropped: '1' });
    if (fate === 'applied') await (await openRecord(top)).apply(first);
    if (fate === 'merged') git(top, 'merge', first.branch);
    rmSync(join(write(work, { 'a.txt': 'one\ntwo\nthree\n' }), 'dropped'));
    const second = { ...(await save()).saved, earlier: [{ ...first, isApplied: fate === 'applied' }] };
    expect((await (await openRecord(top)).apply(second)).conflicts).toEqual([]);
    expect([read(top, 'a.txt'), existsSync(join(top, 'dropped'))]).toEqual(['one\ntwo\nthree\n', false]);
  },
);

test('after two rounds on one line, the copy from before the run settles a conflict', async () => {
  const top = repository({ a: 'first\n' });
  const run = await openRecord(top);
  for (const word of ['second', 'third']) await run.round(`echo ${word} >a; echo ${word} >b`);
  write(top, { a: 'mine\n' });
  const [{ wanted }] = await run.undo().catch((error) => error.details.conflicts);
  copyFileSync(wanted, join(top, 'a'));
  await run.undo();
  expect([read(top, 'a'), existsSync(join(top, 'b'))]).toEqual(['first\n', false]);
});

test('apply puts back a run whose first round ended on a half-written file, beside a later edit', async () => {
  const top = repository({ a: LINES });
  const run = await openRecord(top);
  await run.round(() => write(top, { a: '' }));
  await run.round(() => write(top, { a: 'run\n2\n3\n4\n5\n' }));
  write(top, { a: 'run\n2\n3\n4\nmine\n' });
  await run.undo();
  expect((await run.apply()).conflicts).toEqual([]);
  expect(read(top, 'a')).toBe('run\n2\n3\n4\nmine\n');
});

test("after a crash, the person's git status does not hide a writer's commit", async () => {
  const top = repository();
  const [run, first] = [await openRecord(top), git(top, 'rev-parse', 'HEAD')];
  await run.begin();
  commit(top, { run: '1' });
  utimesSync(join(run.record.folder, 'kept-0/state.json'), new Date(), new Date());
  const later = new Date(Date.now() + 60_000);
  utimesSync(join(top, '.git/index'), later, later);
  expect([(await run.undo()).git, git(top, 'rev-parse', 'HEAD')]).toEqual(['restored', first]);
});

// Both tell most where the temporary folder ignores case, as on macOS.
test('a rename that only changes case is undone, and made again', async () => {
  const top = write(repository({ 'Foo.ts': '1', 'Dir/a': '2' }), { 'Dir/draft': '3' });
  const [run, first] = [await openRecord(top), treeState(top)];
  await run.round('mv Foo.ts x; mv x foo.ts; mv Dir x; mv x dir');
  const last = treeState(top);
  await run.undo();
  expect(treeState(top)).toEqual(first);
  await run.apply();
  expect(treeState(top)).toEqual(last);
});

test("such a rename does not overwrite the person's file of the new name", async () => {
  const top = repository({ 'Foo.ts': 'one\n' });
  const run = await openRecord(top);
  await run.round('mv Foo.ts x; mv x foo.ts');
  write(top, { 'Foo.ts': 'mine\n' });
  await expect(run.undo()).rejects.toMatchObject({ code: 'edit-conflict' });
  expect(read(top, 'Foo.ts')).toBe('mine\n');
});
