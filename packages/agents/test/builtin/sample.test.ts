import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { createSampleRepository } from '../../src/index.ts';
import { gitIn } from './support/folders.ts';

test("makes a branch off a working main, whatever the user's git config says", async () => {
  const home = emptyFolder();
  writeFileSync(path.join(home, '.gitconfig'), '[commit]\ngpgSign=true\n[gpg]\nprogram=false\n');
  vi.stubEnv('HOME', home).stubEnv('GIT_DIR', path.join(home, 'elsewhere'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const cwd = path.join(emptyFolder(), 'sample');

  await createSampleRepository(cwd);

  const git = gitIn(cwd);
  expect(git('status', '--short', '--branch')).toBe('## discount-codes');
  expect(git('rev-list', '--count', 'main..HEAD')).toBe('1');
  git('switch', 'main');
  expect(execFileSync(process.execPath, ['--test'], { cwd, env: {}, encoding: 'utf8' })).toMatch(/pass 1/);
});

test('leaves a folder that has files alone', async () => {
  const folder = emptyFolder();
  writeFileSync(path.join(folder, 'README.md'), 'Mine.');
  await expect(createSampleRepository(folder)).rejects.toMatchObject({ code: 'folder-not-empty' });
  expect(readdirSync(folder)).toEqual(['README.md']);
});
