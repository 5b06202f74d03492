import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changedFiles, inspectWorkspace, snapshotWorkspace } from '../src/index.ts';
import {
  addSubmodule,
  env,
  git,
  repository,
  shell,
  temporaryFolder,
  tripwire,
  write,
} from './support/files.ts';
import { describeSandboxed } from './support/sandbox.ts';

const FILES = { 'a.txt': 'one\n', 'src/b.txt': 'two\n', '.gitignore': '*.log\n' };

async function changesBy(script, folder, options) {
  const { workspace } = await inspectWorkspace(folder, { env });
  const all = { scratch: temporaryFolder(), env, ...options };
  const before = JSON.parse(JSON.stringify(await snapshotWorkspace(workspace, all)));
  expect(await shell(script, folder)).toMatchObject({ code: 0 });
  const changes = await changedFiles(before, await snapshotWorkspace(workspace, all));
  return changes.map(({ change, kind, path }) => `${change} ${kind} ${path}`);
}

test.each([
  ['echo ONE > a.txt', ['modified file a.txt']],
  ['chmod 600 a.txt', ['modified file a.txt']],
  ['rm -r src', ['deleted file src/b.txt']],
  ['rm a.txt; mkdir a.txt; touch a.txt/x', ['deleted file a.txt', 'added file a.txt/x']],
  ['echo again >> dirty.txt', ['modified file dirty.txt']],
  [`touch -- '-é "x"\n'; ln -s /nowhere link`, ['added file -é "x"\n', 'added file link']],
  ['echo more >> old.log; touch new.log', ['added ignored new.log', 'modified ignored old.log']],
  ['git tag planted', ['added git .git/refs/tags/planted']],
  ['git switch -qc other', ['modified git .git/HEAD', 'added git .git/refs/heads/other']],
  ['git add dirty.txt', ['modified git .git/index']],
  ['git config a.b c', ['modified git .git/config']],
  ['mkdir -p .git/hooks; touch .git/hooks/pre-commit', ['added git .git/hooks/pre-commit']],
  [
    'git update-index --assume-unchanged a.txt; echo x > a.txt',
    ['modified git .git/index', 'modified file a.txt'],
  ],
  ['git status; git diff; git gc -q; echo x > a.txt; echo one > a.txt; touch dirty.txt', []],
])('sees what %j does', async (script, expected) => {
  const root = write(repository(FILES), { 'dirty.txt': 'dirty', 'old.log': 'old' });
  expect(await changesBy(script, root, { sandboxed: false })).toEqual(expected);
});

test('staging the first file of a SHA-256 repository does not change the file', async () => {
  const root = temporaryFolder({ 'a.txt': 'one\n' });
  git(root, 'init', '--object-format=sha256');
  expect(await changesBy('git add a.txt', root, { sandboxed: false })).toEqual(['modified git .git/index']);
});

describe('without a sandbox', () => snapshotSuite({ sandboxed: false }));
describeSandboxed('with a sandbox', () => {
  snapshotSuite({ sandboxed: true });

  test('sees changed, new and ignored files, and refs', async () => {
    const script = 'echo ONE > a.txt; touch new new.log; git tag planted';
    expect(await changesBy(script, repository(FILES), { sandboxed: true })).toEqual([
      'added git .git/refs/tags/planted',
      'modified file a.txt',
      'added file new',
      'added ignored new.log',
    ]);
  });
});

function snapshotSuite(options) {
  test('looks into submodules and nested repositories', async () => {
    const root = repository();
    addSubmodule(root, 'lib');
    git(write(join(root, 'nested'), {}), 'init');
    expect(
      await changesBy('echo x > lib/a.txt; git -C lib config a.b c; touch nested/new', root, options),
    ).toEqual(['modified git lib/.git/config', 'modified file lib/a.txt', 'added file nested/new']);
  });

  test('runs no filter, hook or monitor, and leaves the index alone', async () => {
    const { program, mark } = tripwire();
    const root = repository({ ...FILES, '.gitattributes': '* filter=a=b.c\n' });
    git(root, 'config', 'filter.a=b.c.clean', `${program} && exit 1`);
    git(root, 'config', 'filter.a=b.c.required', 'true');
    git(root, 'config', 'core.fsmonitor', program);
    write(root, { '.git/hooks/post-index-change': `#!/bin/sh\n${program} hook` });
    utimesSync(join(root, 'a.txt'), 0, 0);
    const index = readFileSync(join(root, '.git/index'));

    expect(await changesBy('echo TWO > src/b.txt', root, options)).toEqual(['modified file src/b.txt']);

    expect(existsSync(mark)).toBe(false);
    expect(readFileSync(join(root, '.git/index'))).toEqual(index);
    await shell('git status', root);
    expect(existsSync(mark)).toBe(true);
  });

  test('works before the first commit, and in a linked worktree', async () => {
    const [empty, worktree] = [temporaryFolder(), temporaryFolder()];
    git(empty, 'init');
    git(repository(), 'worktree', 'add', '-b', 'linked', worktree);
    expect(await changesBy('touch new', empty, options)).toEqual(['added file new']);
    expect(await changesBy('git config a.b c', worktree, options)).toEqual(['modified git .git/config']);
  });

  test('works in a plain folder that holds the home folder and the scratch space', async () => {
    const folder = temporaryFolder({ a: 'one', b: '', 'home/store': '' });
    const inside = { ...options, scratch: join(folder, 'scratch'), exclude: [join(folder, 'home')] };
    expect(await changesBy('echo more >> a; mv b c; echo x > home/store', folder, inside)).toEqual([
      'modified file a',
      'deleted file b',
      'added file c',
    ]);
  });

  test('fails plainly when the repository has been destroyed', async () => {
    await expect(changesBy('rm -rf .git', repository(), options)).rejects.toMatchObject({
      code: 'git-failed',
    });
  });
}
