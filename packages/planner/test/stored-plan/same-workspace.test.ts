import { inspectWorkspace } from '@farero/sandbox';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { requireSameBranch } from '../../src/index.ts';

test('writers may go on after a commit, or on a new branch at their own commit, and nowhere else', async () => {
  const cwd = emptyFolder();
  const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd }, extendEnv: false };
  const git = (...args) =>
    execa('git', ['-c', 'user.name=T', '-c', 'user.email=t@t.invalid', ...args], options);
  await git('init', '--initial-branch=main');
  await git('commit', '--allow-empty', '-m', 'One');
  const { workspace } = await inspectWorkspace(cwd);
  const check = () =>
    requireSameBranch('r1', workspace).then(
      () => 'same',
      ({ code }) => code,
    );

  await git('switch', '-c', 'new');
  expect(await check()).toBe('same');
  await git('commit', '--allow-empty', '-m', 'Two');
  expect(await check()).toBe('other-branch');
  await git('switch', 'main');
  await git('commit', '--allow-empty', '-m', 'Three');
  expect(await check()).toBe('same');
});
