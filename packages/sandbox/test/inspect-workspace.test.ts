import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inspectWorkspace } from '../src/index.ts';
import { commit, env, git, repository, temporaryFolder, write } from './support/files.ts';

const inspect = (folder, base?) => inspectWorkspace(folder, { base, env });

test('describes a feature branch from a subfolder, in a path with spaces and accents', async () => {
  const root = repository({ 'src/a': '' }, join(temporaryFolder(), '-my café "repo"'));
  const mergeBase = git(root, 'rev-parse', 'HEAD');
  commit(root, { later: '' });
  git(root, 'switch', '--create', 'feature', mergeBase);
  const head = commit(root, { b: '' });

  expect(await inspect(join(root, 'src'))).toStrictEqual({
    workspace: {
      path: join(root, 'src'),
      root,
      gitDirs: [join(root, '.git')],
      commit: head,
      branch: 'feature',
      base: 'main',
      baseReason: 'default-branch',
      mergeBase,
    },
    warnings: [],
  });
});

test('takes a given base, on a detached HEAD', async () => {
  const root = repository();
  const first = git(root, 'rev-parse', 'HEAD');
  git(root, 'switch', '--detach', commit(root, { b: '' }));
  const { workspace } = await inspect(root, 'HEAD~1');
  expect(workspace).toMatchObject({ base: 'HEAD~1', baseReason: 'given', mergeBase: first });
  expect(workspace).not.toHaveProperty('branch');
});

test.each(['nope', '--all', '', '^main', 'main..main', 'main:a.txt', 'a b; id', '0'.repeat(40)])(
  'refuses the base %j',
  async (base) => {
    await expect(inspect(repository(), base)).rejects.toMatchObject({
      status: 'usage',
      code: 'unknown-base',
    });
  },
);

test('only warns about a folder that is not a repository, unless a base is given', async () => {
  const path = temporaryFolder();
  expect(await inspect(path)).toEqual({
    workspace: { path, gitDirs: [] },
    missingBase: expect.anything(),
    warnings: [expect.stringContaining('not in a git repository')],
  });
  await expect(inspect(path, 'main')).rejects.toMatchObject({ code: 'unknown-base' });
});

test('only warns about a repository with no commit', async () => {
  const root = temporaryFolder();
  git(root, 'init', '--initial-branch=main');
  expect(await inspect(root)).toEqual({
    workspace: { path: root, root, gitDirs: [join(root, '.git')], branch: 'main' },
    warnings: [expect.stringContaining('no commit')],
  });
});

test('warns when a shallow clone has lost the merge base', async () => {
  const origin = repository();
  commit(origin, { b: '' });
  git(origin, 'switch', '--create', 'feature', 'HEAD~1');
  commit(origin, { c: '' });
  const clone = temporaryFolder();
  git(clone, 'clone', '--depth=1', '--no-single-branch', `file://${origin}`, '.');
  const { workspace, warnings } = await inspect(clone, 'origin/main');
  expect(workspace).not.toHaveProperty('mergeBase');
  expect(warnings).toEqual([expect.stringContaining('--unshallow')]);
});

test('still protects a repository that git cannot open, or when git is missing', async () => {
  const root = repository();
  const workspace = { path: root, gitDirs: [join(root, '.git')] };
  expect(await inspectWorkspace(root, { env: { PATH: '/no/such/folder' } })).toEqual({
    workspace,
    missingBase: expect.anything(),
    warnings: [expect.stringContaining('git is not installed')],
  });
  write(root, { '.git/config': '[broken' });
  expect(await inspect(root)).toEqual({
    workspace,
    missingBase: expect.anything(),
    warnings: [expect.stringContaining('bad config')],
  });
});

test("ignores the caller's GIT_DIR", async () => {
  const [root, other] = [repository(), repository({ other: '' })];
  const { workspace } = await inspectWorkspace(root, { env: { ...env, GIT_DIR: join(other, '.git') } });
  expect(workspace.commit).toBe(git(root, 'rev-parse', 'HEAD'));
});

test('refuses a git directory and a missing folder', async () => {
  const root = repository();
  await expect(inspect(join(root, '.git/hooks'))).rejects.toMatchObject({ code: 'no-work-tree' });
  await expect(inspect(join(root, 'missing'))).rejects.toMatchObject({ code: 'no-workspace' });
});
