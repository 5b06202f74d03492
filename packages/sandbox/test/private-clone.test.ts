import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { changedFiles, createPrivateClone, inspectWorkspace, snapshotWorkspace } from '../src/index.ts';
import {
  addSubmodule,
  commit,
  env,
  git,
  repository,
  shell,
  temporaryFolder,
  tripwire,
  write,
} from './support/files.ts';
import { describeSandboxed, sealedShell } from './support/sandbox.ts';

async function cloneOf(folder, { base, dest = join(temporaryFolder(), 'clone'), ...options } = {}) {
  const { workspace } = await inspectWorkspace(folder, { base, env });
  return createPrivateClone(workspace, dest, { env, ...options });
}

function stateOf(root) {
  const commands = [
    'status --porcelain=2 --untracked-files=all',
    'diff',
    'diff --cached',
    'log --all',
    'branch',
  ];
  return commands.map((command) => git(root, ...command.split(' ')));
}

async function dirtyRepository() {
  const root = repository({
    edited: '1',
    staged: '1',
    gone: '1',
    run: '1',
    'dir/a': '',
    '.gitignore': '*.log',
  });
  git(root, 'switch', '--create', 'feature');
  commit(root, { feature: '' });
  write(root, { edited: '2', staged: '2', '-new é/"file"': 'new', 'ignored.log': '' });
  await shell('git add staged; echo 3 > staged; rm gone; chmod +x run; ln -s edited link', root);
  return root;
}

test('eight clones at once each start from the uncommitted state, and leave the checkout alone', async () => {
  const root = await dirtyRepository();
  const { workspace } = await inspectWorkspace(root, { env });
  const expected = stateOf(root);
  const options = { scratch: temporaryFolder(), sandboxed: false, env };
  const before = await snapshotWorkspace(workspace, options);

  const clones = await Promise.all(Array.from({ length: 8 }, () => cloneOf(root)));

  for (const { path } of clones) {
    expect(stateOf(path)).toEqual(expected);
    expect(git(path, 'remote')).toBe('');
    expect(existsSync(join(path, 'ignored.log'))).toBe(false);
    commit(path, { more: '' });
    git(path, 'tag', 'mine');
  }
  expect(await changedFiles(before, await snapshotWorkspace(workspace, options))).toEqual([]);
});

test.each([
  ['a detached HEAD', 'git switch -q --detach'],
  ['a linked worktree', 'git worktree add -q ../other && cd ../other'],
  ['a shallow clone', 'git clone -q --depth=1 "file://$PWD" ../other && cd ../other'],
  ['a split index', 'git update-index --split-index'],
  ['a sparse checkout', 'git sparse-checkout set none'],
  ['no commit', 'git init -q ../other && cd ../other && touch staged && git add staged'],
  [
    'a conflict',
    'git switch -qc b HEAD~1 && echo 3 > a && git stash -q && git switch -q main && ! git stash pop',
  ],
  ['a file that became a folder', 'rm a && mkdir a && touch a/x'],
  ['a folder that became a link', 'mv dir ../outside && ln -s ../outside dir'],
])('clones a checkout with %s', async (_, script) => {
  const root = repository({ a: '1', 'dir/b': '' }, join(temporaryFolder(), 'repo'));
  commit(root, { a: '2' });
  git(root, 'config', 'user.name', 'Test');
  git(root, 'config', 'user.email', 'test@example.com');
  const { stdout, code } = await shell(`{ ${script}; } >&2 && touch untracked && pwd -P`, root);
  expect(code).toBe(0);
  const folder = stdout.trim();

  const { path } = await cloneOf(folder);

  for (const args of [
    ['status', '--porcelain=2', '--untracked-files=all'],
    ['diff'],
    ['rev-list', '--branches'],
  ]) {
    expect(git(path, ...args)).toBe(git(folder, ...args));
  }
});

test.each([undefined, '@{upstream}'])('the base %s resolves in the clone of a subfolder', async (base) => {
  const root = temporaryFolder();
  git(root, 'clone', repository({ 'src/a': '' }), '.');
  commit(root, { 'src/b': '' });
  const clone = await cloneOf(join(root, 'src'), { base });
  expect(clone.path).toBe(join(clone.root, 'src'));
  expect(git(clone.path, 'diff', '--name-only', `${clone.base}...`)).toBe('src/b');
});

test('a submodule comes along with its changes, and has a git directory of its own', async () => {
  const root = repository();
  const lib = write(addSubmodule(root, 'lib'), { 'a.txt': 'edited' });
  const expected = stateOf(lib);
  const { path } = await cloneOf(root);
  expect(stateOf(join(path, 'lib'))).toEqual(expected);
  commit(join(path, 'lib'), {});
  expect(stateOf(lib)).toEqual(expected);
});

test("runs none of the source's programs, and carries over only its filters", async () => {
  const { program, mark } = tripwire();
  const root = repository({ a: '1', '.gitattributes': '* filter=x' });
  for (const key of ['filter.x.clean', 'filter.x.smudge', 'core.fsmonitor'])
    git(root, 'config', key, program);
  write(root, { a: '2', '.git/hooks/post-index-change': `#!/bin/sh\n${program} hook` });
  const { path } = await cloneOf(root);
  expect(git(path, 'config', 'filter.x.clean')).toBe(program);
  git(path, '-c', 'filter.x.clean=', 'add', 'a');
  expect(existsSync(mark)).toBe(false);
});

test('does not follow an index entry out of the work tree', async () => {
  const root = repository({ 'xx/key': '', a: '' }, join(temporaryFolder({ key: 'secret' }), 'repo'));
  const index = readFileSync(join(root, '.git/index')).subarray(0, -20);
  index.write('../key', index.indexOf('xx/key'));
  writeFileSync(join(root, '.git/index'), Buffer.concat([index, createHash('sha1').update(index).digest()]));
  expect(git(root, 'ls-files')).toContain('../key');

  const parent = temporaryFolder();
  await cloneOf(root, { dest: join(parent, 'clone') });

  expect(readdirSync(parent)).toEqual(['clone']);
});

test.each([
  ['a repository', () => repository(), ['.git', 'a.txt']],
  ['a plain folder', () => temporaryFolder({ 'a.txt': '', 'tree/.git': 'gitdir: /elsewhere' }), ['a.txt']],
])('leaves out a home folder inside %s, though the clone is made there', async (_, make, expected) => {
  const folder = write(make(), { 'home/key': 'secret' });
  const { path } = await cloneOf(folder, {
    dest: join(folder, 'home/clone'),
    exclude: [join(folder, 'home')],
  });
  expect(readdirSync(path).sort()).toEqual(expected);
});

test('refuses a destination that holds files, and keeps them', async () => {
  const dest = temporaryFolder({ unsaved: 'work' });
  await expect(cloneOf(repository(), { dest })).rejects.toMatchObject({ code: 'clone-exists' });
  expect(readdirSync(dest)).toEqual(['unsaved']);
});

test('leaves nothing behind when it fails', async () => {
  const [root, parent] = [repository(), temporaryFolder()];
  const { workspace } = await inspectWorkspace(root, { env });
  write(root, { '.git/index': 'broken' });
  await expect(createPrivateClone(workspace, join(parent, 'clone'), { env })).rejects.toMatchObject({
    code: 'clone-failed',
  });
  expect(readdirSync(parent)).toEqual([]);
});

describeSandboxed('a named commit', () => {
  test.each(['blob:none', 'tree:0'])('is cloned from a partial clone with the filter %s', async (filter) => {
    const [origin, root] = [repository(), temporaryFolder()];
    commit(origin, { 'a.txt': 'two\n' });
    git(origin, 'config', 'uploadpack.allowFilter', 'true');
    git(root, 'clone', `--filter=${filter}`, pathToFileURL(origin).href, '.');
    git(root, 'switch', '-c', 'change');
    commit(root, { 'b.txt': '' });
    const { workspace } = await inspectWorkspace(root, { env, head: 'change', base: 'main' });
    const clone = await createPrivateClone(workspace, temporaryFolder(), { sandboxed: true, env });
    expect(git(clone.path, 'diff', '--name-only', 'main')).toBe('b.txt');
    expect(git(clone.path, 'rev-list', '--count', 'HEAD')).toBe('3');
  });
});

describeSandboxed('in the sandbox', () => {
  test("a writer cannot swap its clone's git directory for a link", async () => {
    const clone = await cloneOf(repository());
    await sealedShell('mv .git/objects .git/old && touch moved; mv .git old && ln -s /etc .git', {
      workspace: clone,
      access: 'write',
    });
    expect(readdirSync(clone.path).sort()).toEqual(['.git', 'a.txt']);
  });

  test('a writer commits in a clone of a clone under a hidden folder, and cannot reach the source', async () => {
    const [root, home] = [await dirtyRepository(), temporaryFolder()];
    git(root, 'config', 'user.name', 'Local');
    git(root, 'config', 'user.email', 'local@example.com');
    const first = await cloneOf(join(root, 'dir'), { dest: join(home, 'first'), sandboxed: true });
    commit(first.root, {});
    const clone = await createPrivateClone(first, join(home, 'second'), { env, sandboxed: true });

    const script = `touch '${root}/.git/planted'; touch new && git add new && git commit -qm Work && git log --format=%an`;
    const { stdout } = await sealedShell(script, { workspace: clone, access: 'write' }, { hidden: [home] });

    expect(stdout).toBe('Local\nTest\nTest\nTest\n');
    expect(existsSync(join(root, '.git/planted'))).toBe(false);
  });
});
