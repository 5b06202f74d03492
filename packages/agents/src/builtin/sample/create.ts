import { mkdir, readdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { FareroError } from '@farero/base';
import { execGit, hasGit } from '@farero/sandbox';
import { branchFiles, mainFiles } from './files.ts';

/** Fills a new or empty folder with a repository: `main`, and checked out, a branch with five defects. */
export async function createSampleRepository(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  if ((await readdir(folder)).length > 0) {
    throw new FareroError('refused', 'folder-not-empty', `${folder} is not empty.`, {
      hint: 'Give the sample repository a new folder.',
    });
  }
  await git(folder, 'init', '--template=', '--initial-branch=main');
  await commit(folder, mainFiles(), 'Work out the total of an order');
  await git(folder, 'switch', '--create', 'discount-codes');
  await commit(folder, branchFiles(), 'Accept discount codes');
}

async function commit(folder: string, files: Record<string, string>, message: string): Promise<void> {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), text);
  }
  await git(folder, 'add', '--all');
  await git(folder, '-c', 'user.name=Sample', '-c', 'user.email=sample@example.com', 'commit', '-m', message);
}

async function git(cwd: string, ...args: string[]): Promise<void> {
  // With no HOME and no GIT_ variables, none of the user's hooks, signing or ignore rules apply.
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' };
  if (!hasGit(env))
    throw new FareroError('refused', 'git-missing', 'git is not on the PATH.', { hint: 'Install git.' });
  const { code, stderr } = await execGit(args, { cwd, env });
  if (code !== 0)
    throw new Error(`Command failed: git ${args.join(' ')}
${stderr}`);
}
