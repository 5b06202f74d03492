import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasSandbox } from '../../../tools/testing/sandbox.ts';
import { addSubmodule, commit, git, repository, write } from './support/files.ts';
import { apply, begin, filesOf, objectsOf } from './support/saving.ts';

const open = (root, more = {}) => begin(root, { sandboxed: false, ...more });
const lines = (first, last) => `${first}\n2\n3\n4\n5\n6\n${last}\n`;
const history = (root, branch = 'farero/t1') => git(root, 'log', '-p', `main..${branch}`);

test("no commit holds the person's changes or those of --setup, even if the agent commits all", async () => {
  const root = repository({ shared: lines(1, 7), edited: '1\n', staged: '1\n', gone: '1\n', lock: '1\n' });
  git(write(root, { staged: 'PRIVATE staged\n' }), 'add', 'staged');
  write(root, {
    shared: lines('MINE', 7),
    edited: 'PRIVATE\n',
    staged: 'PRIVATE later\n',
    notes: 'PRIVATE\n',
  });
  rmSync(join(root, 'gone'));
  const setUp = (work) => write(work, { lock: 'PRIVATE setup\n', made: 'PRIVATE setup\n' });
  const { work, save } = await open(root, { sandboxed: hasSandbox, setUp });
  git(write(work, { first: '1\n' }), 'add', 'first');
  git(
    work,
    'commit',
    '--message=Añade\n\nWhy.',
    '--author=Agent <a@example.com>',
    '--date=2001-02-03T04:05:06+07:00',
  );
  commit(work, { shared: lines('MINE', 'agent') });
  write(work, { last: '1\n' });

  const { saved, unsaved } = await save();

  expect([saved.files, saved.uncarried, unsaved]).toEqual([['first', 'last', 'shared'], undefined, []]);
  expect(objectsOf(root).replace('PRIVATE staged', '')).not.toContain('PRIVATE');
  expect(history(root)).not.toMatch(/MINE|PRIVATE/);
  expect(git(root, 'diff', '--name-only', 'main', 'farero/t1')).toBe('first\nlast\nshared');
  expect(`${git(root, 'show', 'farero/t1:shared')}\n`).toBe(lines(1, 'agent'));
  const people = ['log', '-2', '--format=%an %ae %ai %cn %ci %B'];
  expect(git(root, ...people, 'farero/t1^')).toBe(git(work, ...people));
  expect((await save()).saved).toEqual(saved);
  git(root, 'fsck', '--strict');
  apply(root, saved);
  expect(filesOf(root)).toMatchObject({ shared: lines('MINE', 'agent'), edited: 'PRIVATE\n', last: '1\n' });
});

test('what cannot be separated is named, and is only between from and to', async () => {
  const root = repository({ same: '1\n', moved: lines(1, 7), file: '1' });
  rmSync(join(root, 'file'));
  write(root, {
    same: 'MINE\n',
    moved: lines('MINE', 7),
    draft: 'MINE draft\n',
    old: 'MINE old\n',
    'file/a': 'MINE',
  });
  const { work, save } = await open(root);
  renameSync(join(work, 'old'), join(work, 'new'));
  renameSync(join(work, 'moved'), join(work, 'there'));
  commit(work, {
    same: 'MINE too\n',
    draft: 'MINE draft\nmore\n',
    there: lines('MINE', 'agent'),
    'file/b': '1',
  });

  const { saved } = await save();

  expect(saved.files).toEqual(['draft', 'file/b', 'moved', 'new', 'old', 'same', 'there']);
  expect(saved.uncarried).toEqual(['draft', 'file/b', 'new', 'old', 'same']);
  expect(history(root)).not.toContain('MINE');
  expect(`${git(root, 'show', 'farero/t1:there')}\n`).toBe(lines(1, 'agent'));
  git(root, 'gc', '--prune=now');
  apply(root, saved);
  expect(filesOf(root)).toEqual(filesOf(work));
});

test('a merge keeps both sides, and the commits of the person stay as they are', async () => {
  const root = repository({ a: lines(1, 7) });
  git(root, 'switch', '--create', 'other');
  const other = commit(root, { b: 'other\n' });
  git(root, 'switch', 'main');
  const { work, save } = await open(write(root, { notes: 'PRIVATE' }));
  commit(work, { c: '1\n' });
  git(work, 'merge', '--no-edit', 'other');
  await save();
  expect(git(root, 'rev-parse', 'farero/t1^2')).toBe(other);
  expect(git(root, 'ls-tree', '--name-only', 'farero/t1')).toBe('a\nb\nc');
  expect(objectsOf(root)).not.toContain('PRIVATE');
});

test("a clone of a clone leaves out the person's changes that its parent has committed", async () => {
  const root = write(repository({ a: lines(1, 7) }), { a: lines('MINE', 7), notes: 'PRIVATE' });
  const parent = await open(root);
  commit(parent.work, { parent: '1\n' });
  const { work, save } = await open(root, { source: parent, branch: 'farero/t2' });
  commit(work, { a: lines('MINE', 'child') });
  const { saved } = await save();
  expect([saved.files, saved.uncarried]).toEqual([['a'], undefined]);
  expect(git(root, 'ls-tree', '--name-only', 'farero/t2')).toBe('a\nparent');
  expect(history(root, 'farero/t2')).not.toContain('MINE');
  expect(objectsOf(root)).not.toContain('PRIVATE');
  apply(parent.work, saved);
  expect(filesOf(parent.work)).toEqual(filesOf(work));
});

test('a later save leads on from an earlier one, whichever uncommitted files each has touched', async () => {
  const root = write(repository({ a: '1\n', b: '1\n' }), { a: 'mine\n', b: 'mine\n' });
  const { work, save } = await open(root);
  write(work, { a: 'mine\nfirst\n', c: '1\n' });
  const { saved: earlier } = await save();
  apply(root, earlier);
  write(work, { a: 'mine\n', b: 'mine\nsecond\n' });
  const { saved } = await save({ earlier });
  expect([saved.branch, saved.files]).toEqual(['farero/t1', ['b', 'c']]);
  git(root, 'gc', '--prune=now');
  apply(root, { from: saved.since, to: saved.to });
  expect(filesOf(root)).toEqual(filesOf(work));
});

test('a clone and a branch of release 0.1 are saved to the same branch', async () => {
  const root = write(repository(), { notes: 'MINE' });
  const { work, start, save } = await open(root);
  // Its branch held all the files, and `from` was the start.
  const old = commit(work, { b: '1\n' });
  const refs = [`${old}:refs/heads/farero/t1`, `${old}:refs/farero/farero/t1/to`];
  git(work, 'push', root, ...refs, `${start}:refs/farero/farero/t1/from`);
  apply(root, { from: start, to: old });
  write(work, { c: '1\n' });
  const { saved, unsaved } = await save({ start: { commit: start }, earlier: { from: start, to: old } });
  expect([saved.branch, saved.files, unsaved]).toEqual(['farero/t1', ['b', 'c'], []]);
  expect(git(root, 'log', '--all', '-p')).not.toContain('MINE');
  apply(root, { from: saved.since, to: saved.to });
  expect(filesOf(root)).toEqual(filesOf(work));
});

test("a worker's branch keeps a file that both --setup and an agent have changed", async () => {
  const root = repository({ lock: '1\n', other: '1\n' });
  const { work, save } = await open(root, { setUp: (clone) => write(clone, { lock: '2\n', other: '2\n' }) });
  write(work, { lock: '3\n' });
  expect((await save({ keepsMixed: true })).saved.uncarried).toBeUndefined();
  expect(['lock', 'other'].map((file) => git(root, 'show', `farero/t1:${file}`))).toEqual(['3', '1']);
});

test('names the commit hooks that did not run', async () => {
  const root = repository();
  const { work, save } = await open(root);
  write(work, { b: '1' });
  const hook = '#!/bin/sh\nexit 1\n';
  write(root, {
    '.git/hooks/pre-commit': hook,
    '.git/hooks/commit-msg': 'not executable',
    'own/commit-msg': hook,
  });
  expect((await save()).saved.skippedHooks).toEqual(['pre-commit']);
  git(root, 'config', 'core.hooksPath', 'own');
  expect((await save()).saved.skippedHooks).toEqual(['commit-msg']);
});

test('.worktreeinclude brings ignored files to a clone and its clones, and never to a branch', async () => {
  const root = repository({ '.gitignore': '.env*\nconfig/\n', '.worktreeinclude': '.env\nconfig/\n' });
  write(root, { '.env': 'PRIVATE', '.env.other': 'other', 'config/key': 'PRIVATE' });
  const parent = await open(root, { sandboxed: hasSandbox });
  const loose = ({ work }) => Object.keys(filesOf(work, /^\.(git|worktree)/)).sort();
  expect(loose(parent)).toEqual(['.env', 'config/key']);
  expect(await parent.save()).toEqual({ unsaved: [] });
  git(parent.work, 'add', '--force', '.env');
  commit(parent.work, { '.worktreeinclude': '*\n', '.env.own': '1' });

  const child = await open(root, { source: parent, branch: 'farero/t2' });
  expect(loose(child)).toEqual(['.env', 'config/key']);
  commit(child.work, { '.gitignore': '', '.env': 'PRIVATE changed', 'config/new.js': '1' });
  expect(await child.save()).toMatchObject({
    saved: { files: ['.gitignore', 'config/new.js'] },
    unsaved: [{ files: ['.env'] }],
  });
  expect((await parent.save()).saved.files).toEqual(['.worktreeinclude']);
  expect(objectsOf(root)).not.toContain('PRIVATE');
  expect(readFileSync(join(root, '.env'), 'utf8')).toBe('PRIVATE');
});

test('a copy of a file that .worktreeinclude brought stays off the branch, unless its content is committed', async () => {
  const root = repository({ '.gitignore': '*.env\n', '.worktreeinclude': '*.env\n', example: 'PUBLIC' });
  write(root, { 'a.env': 'PRIVATE', 'b.env': 'PUBLIC', 'c.env': '' });
  const { work, save } = await open(root);
  commit(work, { committed: 'PRIVATE', public: 'PUBLIC', empty: '' });
  write(work, { 'a.env.bak': 'PRIVATE' });
  expect((await save()).saved.uncarried).toEqual(['a.env.bak', 'committed']);
  expect(history(root)).not.toContain('PRIVATE');
  expect(git(root, 'diff', '--name-only', 'main', 'farero/t1')).toBe('empty\npublic');
});

test("the position of the person's submodule, or of a repository of --setup, stays off the branch", async () => {
  const root = repository();
  const sub = addSubmodule(root, 'sub');
  const [old, bumped] = [git(sub, 'rev-parse', 'HEAD'), commit(sub, { b: '1' })];
  commit(root, {});
  git(sub, 'checkout', old);
  const setUp = (work) => repository(undefined, join(work, 'tool'));
  const { work, save } = await open(root, { sandboxed: hasSandbox, setUp });
  commit(work, { c: '1' });
  const { saved } = await save();
  expect([saved.files, saved.uncarried]).toEqual([['c'], undefined]);
  expect(git(root, 'diff', '--name-only', 'main', 'farero/t1')).toBe('c');
  expect(git(root, 'rev-parse', 'farero/t1:sub')).toBe(bumped);

  const own = commit(join(work, 'sub'), { d: '1' });
  commit(work, {});
  await save();
  expect(git(root, 'rev-parse', 'farero/t1:sub')).toBe(own);
});

test.each(['uncommitted', 'committed first'])('merged work is not taken back: %s', async (how) => {
  const root = repository({ a: '1\n2\n3\n' });
  git(root, 'switch', '--create', 'upstream');
  commit(root, { a: '1\nupstream\n3\n', x: 'upstream\n', y: 'upstream y\n' });
  git(root, 'switch', 'main');
  const { work, save } = await open(write(root, { a: 'MINE\n2\n3\n', x: 'MINE x\n', y: 'MINE y\n' }));
  if (how === 'uncommitted') {
    git(work, 'reset', '--hard');
    git(work, 'clean', '--force');
    git(work, 'merge', 'upstream');
  } else {
    commit(work, { own: '1' });
    expect(() => git(work, 'merge', 'upstream')).toThrow();
  }
  commit(work, { a: 'MINE\nupstream\n3\n', x: 'upstream\nagent\n', y: 'MINE y\n', own: '1' });
  expect((await save()).saved.uncarried).toEqual(['a', 'x']);
  expect(git(root, 'diff', '--name-only', 'upstream', 'farero/t1')).toBe('own');
  expect(history(root)).not.toContain('MINE');
});

test('a moved file whose changes cannot be separated stays where it was', async () => {
  const root = write(repository({ a: lines(1, 'a long last line') }), {
    a: lines('MINE', 'a long last line'),
  });
  const { work, save } = await open(root);
  git(work, 'mv', 'a', 'b');
  commit(work, { b: lines('MINE too', 'a long last line') });
  const { saved } = await save();
  expect([saved.uncarried, git(root, 'diff', 'main', 'farero/t1')]).toEqual([['a', 'b'], '']);
  apply(root, saved);
  expect(filesOf(root)).toEqual(filesOf(work));
});

test('an untracked file is in no commit, even if it is moved and later deleted or replaced', async () => {
  const mine = { one: lines('MINE', 1), two: 'MINE two\n', empty: '', backup: 'committed\n' };
  const root = write(repository({ a: 'committed\n' }), mine);
  const { work, save } = await open(root);
  for (const name of ['one', 'two', 'a']) renameSync(join(work, name), join(work, `${name}.moved`));
  commit(work, { blank: '' });
  commit(work, { 'one.moved': lines('MINE', 2) });
  rmSync(join(work, 'one.moved'));
  commit(work, { 'two.moved': 'agent\n' });
  await save();
  expect(history(root)).not.toContain('MINE');
  expect(git(root, 'ls-tree', '--name-only', 'farero/t1')).toBe('a.moved\nblank\ntwo.moved');
});
