import { existsSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasSandbox } from '../../../tools/testing/sandbox.ts';
import { markStart } from '../src/index.ts';
import {
  addSubmodule,
  commit,
  git,
  repository,
  shell,
  temporaryFolder,
  tripwire,
  write,
} from './support/files.ts';
import { apply, begin, everythingIn, filesOf } from './support/saving.ts';

const NESTED = { reason: 'A stash, another branch or a nested repository has changes.', files: [] };

describe.each(hasSandbox ? [false, true] : [false])('sandboxed: %s', (sandboxed) => {
  const open = (root) => begin(root, { sandboxed });

  test('saves commits and the rest, so that the diff applies to a dirty checkout', async () => {
    const root = repository({ a: '1\n', gone: '1', 'dir/x': '1', file: '1', '.gitignore': '*.log\n' });
    write(root, { a: 'mine\n', notes: 'mine' });
    const { work, save, options } = await open(root);
    git(work, 'switch', '--detach');
    git(write(work, { 'né w': '1' }), 'add', 'né w');
    git(work, 'commit', '--message', 'Own');
    await shell('rm -r gone dir file; ln -s file dir; git update-index --assume-unchanged a', work);
    write(work, { a: 'mine\nmore\n', 'file/x': '\0\x01', 'x.log': '', '.gitignore': '*.log\nnotes\n' });
    write(work, { '.git/index.lock': '' });
    const untouched = () => [everythingIn(work), filesOf(root, /^\.git\/(objects|refs|logs\/refs)\//)];
    const before = untouched();

    const { saved, unsaved } = await save();

    const files = ['.gitignore', 'a', 'dir', 'dir/x', 'file', 'file/x', 'gone', 'né w'];
    expect(saved).toEqual({
      branch: 'farero/t1',
      from: git(root, 'rev-parse', 'refs/farero/farero/t1/from'),
      to: git(root, 'rev-parse', 'refs/farero/farero/t1/to'),
      tip: git(root, 'rev-parse', 'farero/t1'),
      uncarried: ['a'],
      files,
    });
    expect(unsaved).toEqual([{ reason: 'Ignored files were written.', files: ['x.log'] }]);
    expect(untouched()).toEqual(before);
    expect(everythingIn(options.scratch)).toEqual({});
    expect(git(root, 'log', '--format=%s', 'main..farero/t1')).toBe('Rest\nOwn');
    expect(await save({ message: 'Another' })).toEqual({ saved, unsaved });
    git(root, 'gc', '--prune=now');
    apply(root, saved);
    expect({ ...filesOf(root), 'x.log': '' }).toEqual(filesOf(work));
  });

  test('runs no program that the clone, its submodule or the repository names, but for the person’s filter', async () => {
    const [root, { program, mark }] = [repository(), tripwire()];
    addSubmodule(root, 'sub');
    const { clone, work, save, options } = await open(root);
    for (const folder of [join(work, 'sub'), work, root]) {
      const hooks = ['reference-transaction', 'post-index-change', 'pre-commit', 'pre-auto-gc'];
      write(
        join(folder, '.git/hooks'),
        Object.fromEntries(hooks.map((name) => [name, readFileSync(program, 'utf8')])),
      );
      write(folder, { '.git/info/attributes': '* filter=x diff=x\n', 'a.txt': 'two\n' });
      // In the sandbox no mark can be left, but this filter would still alter what is saved.
      git(folder, 'config', 'filter.x.clean', folder === root ? 'cat' : `${program}; echo filtered`);
      for (const key of ['core.fsmonitor', 'gpg.program', 'diff.x.textconv'])
        git(folder, 'config', key, program);
      for (const key of ['commit.gpgsign', 'filter.x.required']) git(folder, 'config', key, 'true');
    }
    git(work, 'config', 'core.worktree', temporaryFolder({ secret: '1' }));
    expect((await save()).saved.files).toEqual(['a.txt']);
    await markStart(clone, options);
    expect(existsSync(mark)).toBe(false);
    expect(git(root, 'cat-file', 'blob', 'farero/t1:a.txt')).toBe('two');
  });

  test('writes nothing through a planted commondir or link', async () => {
    const [root, other] = [repository(), temporaryFolder()];
    const { clone, work, save, options } = await open(root);
    git(other, 'clone', '--quiet', root, '.');
    const before = everythingIn(other);
    for (const name of ['index', 'objects/pack', 'refs/farero']) {
      rmSync(join(work, '.git', name), { recursive: true });
      symlinkSync(join(other, '.git', name), join(work, '.git', name));
    }
    write(work, { b: '1' });
    expect(await save()).toMatchObject({ saved: { files: ['b'] }, unsaved: [] });
    await expect(markStart(clone, options)).rejects.toMatchObject({ code: 'clone-damaged' });
    write(work, { '.git/commondir': join(other, '.git') });
    await expect(save()).rejects.toMatchObject({ code: 'clone-damaged' });
    rmSync(join(work, '.git'), { recursive: true });
    symlinkSync(join(other, '.git'), join(work, '.git'));
    await expect(save()).rejects.toMatchObject({ code: 'clone-damaged' });
    expect(everythingIn(other)).toEqual(before);
  });
});

// The same commands run either way, and only in a sandbox can git miss a folder that it needs.
describe('what git must reach', () => {
  const open = (root, more = {}) => begin(root, { sandboxed: hasSandbox, ...more });

  test('starts at HEAD when clean, and makes no branch for no work', async () => {
    const root = repository();
    const clean = await open(root);
    const dirty = await open(write(root, { new: '1' }));
    expect(clean.start).toBe(git(root, 'rev-parse', 'HEAD'));
    git(dirty.work, 'gc', '--prune=now');
    expect(git(dirty.work, 'show', `${dirty.start}:new`)).toBe('1');
    expect(git(dirty.work, 'status', '--short')).toBe('?? new');
    expect((await markStart(dirty.clone, dirty.options)).commit).toBe(dirty.start);
    expect([await clean.save(), await dirty.save()]).toEqual([{ unsaved: [] }, { unsaved: [] }]);
    expect(git(root, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  });

  const initialised = (...args) => {
    const root = temporaryFolder({ 'a.txt': 'one\n' });
    git(root, 'init', ...args);
    return root;
  };
  const made = (script) => async () => {
    const [source, parent] = [repository({ 'a.txt': '0', 'far/x': '1' }), temporaryFolder()];
    commit(source, { 'a.txt': 'one\n' });
    expect(await shell(script(source), parent)).toMatchObject({ code: 0 });
    return join(parent, 'x');
  };
  test.each([
    ['no commit', () => initialised()],
    ['sha256', () => repository(undefined, initialised('--object-format=sha256'))],
    ['a shallow history', made((source) => `git clone --depth=1 'file://${source}' x`)],
    ['a linked worktree', made((source) => `git -C '${source}' worktree add "$PWD/x"`)],
    [
      'a sparse checkout',
      made((source) => `git clone '${source}' x && git -C x sparse-checkout set --sparse-index y`),
    ],
    ['a split index', made((source) => `git clone '${source}' x && git -C x update-index --split-index`)],
  ])('saves into a repository with %s', async (_, make) => {
    const root = await make();
    const { work, save } = await open(root);
    expect(await save()).toEqual({ unsaved: [] });
    write(work, { 'a.txt': 'two\n', b: 'new' });
    const { saved, unsaved } = await save();
    expect([saved.files, unsaved]).toEqual([['a.txt', 'b'], []]);
    expect((await save()).saved).toEqual(saved);
    apply(root, saved);
    expect(filesOf(root)).toEqual(filesOf(work));
    git(root, 'fsck', '--strict');
  });

  test('saves a clone of a clone into the real repository', async () => {
    const root = repository();
    const first = await open(root);
    commit(first.work, { first: '1' });
    write(first.work, { loose: '1' });
    const { work, save } = await open(root, { source: first });
    write(work, { second: '1' });
    expect(await save()).toMatchObject({ saved: { files: ['second'] }, unsaved: [] });
    for (const folder of [work, first.work]) rmSync(folder, { recursive: true });
    git(root, 'fsck', '--strict');
    expect(git(root, 'ls-tree', '--name-only', 'farero/t1')).toBe('a.txt\nfirst\nsecond');
  });

  test('saves a file whose name is not UTF-8', async ({ skip }) => {
    if (process.platform !== 'linux') skip();
    const root = repository();
    const { work, save } = await open(root);
    writeFileSync(Buffer.from([...Buffer.from(`${work}/`), 0xe9]), '1');
    await save();
    expect(git(root, 'diff', '--name-only', 'main', 'farero/t1')).toBe('"\\351"');
  });

  test('keeps a tracked file whose name is not UTF-8 when the agent commits all', async ({ skip }) => {
    if (process.platform !== 'linux') skip();
    const root = repository();
    writeFileSync(Buffer.from([...Buffer.from(`${root}/caf`), 0xe9]), '1');
    commit(root, {});
    const { work, save } = await open(root);
    commit(work, { b: '1' });
    await save();
    expect(git(root, 'diff', '--name-status', 'main', 'farero/t1')).toBe('A\tb');
  });

  test('a submodule counts as left behind only once the agent has edited it or committed there', async () => {
    const root = repository();
    write(addSubmodule(root, 'sub'), { 'a.txt': 'dirty before the start' });
    const { work, save } = await open(root);
    write(work, { b: '1' });
    expect(await save()).toMatchObject({ saved: { files: ['b'] }, unsaved: [] });
    write(work, { 'sub/a.txt': 'edit' });
    expect(await save()).toMatchObject({ saved: { files: ['b'] }, unsaved: [NESTED] });
    commit(join(work, 'sub'), { 'a.txt': 'dirty before the start' });
    expect(await save()).toMatchObject({ saved: { files: ['b'] }, unsaved: [NESTED] });
  });

  test('keeps the stored form of a filtered file until it is changed', async () => {
    const root = repository({ '.gitattributes': '*.big filter=store\n' });
    git(root, 'config', 'filter.store.clean', 'sed s/^content/pointer/');
    git(root, 'config', 'filter.store.smudge', 'sed s/^pointer/content/');
    const head = commit(root, { 'a.big': 'content a\n', 'b.big': 'content b\n' });
    const { work, start, save } = await open(root);
    expect([start, await save()]).toEqual([head, { unsaved: [] }]);
    utimesSync(join(work, 'a.big'), 1, 1);
    commit(work, { 'b.big': 'content changed\n' });
    const { saved } = await save();
    expect(saved.files).toEqual(['b.big']);
    apply(root, saved);
    expect(filesOf(root)).toEqual(filesOf(work));
  });
});

describe('what is saved, and where', () => {
  const open = (root, more = {}) => begin(root, { sandboxed: false, ...more });

  test('follows later turns, also one that undoes the work', async () => {
    const root = repository();
    const { work, start, save } = await open(root);
    write(work, { b: '1' });
    await save();
    const own = commit(work, { b: '2' });
    expect((await save()).saved).toMatchObject({ branch: 'farero/t1', to: own });
    git(work, 'switch', '--detach', start);
    expect((await save()).saved).toMatchObject({ branch: 'farero/t1', to: start, files: [] });
  });

  test('saves a merge conflict as it stands', async () => {
    const root = repository();
    git(root, 'switch', '--create', 'other');
    commit(root, { 'a.txt': 'theirs\n' });
    git(root, 'switch', 'main');
    const { work, save } = await open(root);
    commit(work, { 'a.txt': 'ours\n' });
    expect(() => git(work, 'merge', 'other')).toThrow();
    expect((await save()).unsaved).toEqual([]);
    expect(git(root, 'show', 'farero/t1:a.txt')).toContain('<<<<<<<');
    expect(git(work, 'status', '--short')).toBe('UU a.txt');
  });

  test.each([
    ['an empty nested repository', true, (work) => git(work, 'init', 'inner')],
    ['a nested repository', false, (work) => repository(undefined, join(work, 'inner'))],
    ['a repository in a tracked folder', false, (work) => repository({}, join(work, 'dir'))],
    ['a stash', false, (work) => git(write(work, { 'dir/a': '2' }), 'stash')],
    [
      'a commit on another branch',
      false,
      (work) =>
        git(work, 'branch', 'side', git(work, 'commit-tree', '-m', 'Side', '-p', 'HEAD', 'HEAD^{tree}')),
    ],
  ])('with %s, complete is %s', async (_, complete, act) => {
    const root = repository({ 'dir/a': '1' });
    const { work, save } = await open(root);
    act(work);
    write(work, { b: '1' });
    expect(await save()).toMatchObject({ saved: { files: ['b'] }, unsaved: complete ? [] : [NESTED] });
  });

  test('names a commit that was left on a detached HEAD, but none that was dropped or only looked at', async () => {
    const { work, save } = await open(repository());
    const looked = commit(work, { b: '1' });
    git(work, 'checkout', looked);
    git(work, 'switch', 'main');
    git(work, 'commit', '--amend', '--message=Amended');
    git(work, 'switch', '--detach');
    commit(work, { c: '1' });
    git(work, 'reset', '--hard', 'HEAD^');
    git(work, 'switch', 'main');
    expect((await save()).unsaved).toEqual([]);

    git(work, 'switch', '--detach');
    const left = commit(work, { d: '1' });
    for (const place of ['main', left, 'main']) git(work, 'checkout', place);
    expect((await save()).unsaved).toEqual([
      { reason: `The commit ${left.slice(0, 12)} is on no branch.`, files: [] },
    ]);
    git(work, 'merge', left);
    expect(await save()).toMatchObject({ saved: { files: ['b', 'd'] }, unsaved: [] });
  });

  test.each([
    ['is checked out', (root) => git(root, 'switch', 'farero/t1')],
    ['is checked out elsewhere', (root) => git(root, 'worktree', 'add', temporaryFolder(), 'farero/t1')],
    [
      'is being rebased',
      (root) => expect(() => git(root, 'rebase', '--exec=false', 'main', 'farero/t1')).toThrow(),
    ],
    [
      'has a commit of the person',
      (root) => [git(root, 'switch', 'farero/t1'), commit(root, { mine: '1' }), git(root, 'switch', 'main')],
    ],
  ])('takes a new name if the branch %s', async (_, act) => {
    const root = repository();
    const { work, save } = await open(root);
    write(work, { b: '1' });
    await save();
    act(root);
    const tip = git(root, 'rev-parse', 'farero/t1');
    for (const b of ['2', '3']) {
      write(work, { b });
      expect((await save()).saved.branch).toBe('farero/t1-v2');
      expect(git(root, 'show', 'farero/t1-v2:b')).toBe(b);
    }
    expect(git(root, 'rev-parse', 'farero/t1')).toBe(tip);
  });

  test('names a branch that is in the way', async () => {
    const root = repository();
    git(root, 'branch', 'farero');
    const { work, save } = await open(root);
    write(work, { b: '1' });
    const message = expect.stringContaining("'refs/heads/farero' exists");
    await expect(save()).rejects.toMatchObject({ code: 'branch-unavailable', message });
  });

  test('eight saves at once all arrive', async () => {
    const root = write(repository(), { dirty: '1' });
    const names = [...'01234567'];
    const tasks = await Promise.all(names.map((name) => open(root, { branch: `farero/t${name}` })));
    tasks.forEach(({ work }, index) => write(work, { [index]: 'same' }));
    const scratch = temporaryFolder();
    const results = await Promise.all(tasks.map(({ save }) => save({ scratch })));
    expect(results.map(({ saved }) => git(root, 'diff', '--name-only', saved.from, saved.branch))).toEqual(
      names,
    );
  });

  test('refuses a malformed commit', async () => {
    const root = repository();
    const { work, save } = await open(root);
    const file = join(temporaryFolder(), 'commit');
    writeFileSync(file, `tree ${git(work, 'rev-parse', 'HEAD^{tree}')}\nauthor x\ncommitter x\n\nBad\n`);
    write(work, { '.git/HEAD': git(work, 'hash-object', '-w', '--literally', '-t', 'commit', file) });
    await expect(save()).rejects.toMatchObject({ code: 'work-rejected' });
    expect(git(root, 'branch', '--list', 'farero/*')).toBe('');
  });
});
