import path from 'node:path';
import { FareroError } from '@farero/base';
import { findBase } from '../workspace/base.ts';
import { askGit, tryGit, type Git } from './git.ts';

/** The files of one commit, whatever the work tree holds. */
export interface CommittedFiles {
  /** The top of the work tree. */
  root: string;
  commit: string;
  /** Takes a path from `root`, and follows links that stay inside the commit. */
  read(file: string, maxBytes: number): Promise<Uint8Array | Unreadable>;
}

export type Unreadable = 'missing' | 'outside' | 'not-a-file' | 'too-large';

export async function openCommit(cwd: string, ref: string): Promise<CommittedFiles> {
  // A fetched `refs/replace` entry could put other content under the commit's own name.
  const git: Git = { cwd, env: process.env, variables: { GIT_NO_REPLACE_OBJECTS: '1' } };
  const [root, found] = await Promise.all([
    askGit(git, ['rev-parse', '--show-toplevel']),
    findBase(git, ref),
  ]);
  if (root === undefined || found === undefined) {
    const reason = root === undefined ? `${cwd} is not in a git repository` : `it names no commit in ${root}`;
    throw new FareroError('usage', 'unknown-ref', `Cannot read files at ${JSON.stringify(ref)}: ${reason}.`, {
      hint: 'Give a branch, tag or commit of the repository, and fetch it first if need be.',
    });
  }
  const { commit } = found;
  return { root, commit, read: (file, maxBytes) => readBlob({ ...git, cwd: root }, commit, file, maxBytes) };
}

async function readBlob(
  git: Git,
  commit: string,
  file: string,
  maxBytes: number,
): Promise<Uint8Array | Unreadable> {
  const name = path.posix.normalize(file);
  if (path.posix.isAbsolute(name) || name.split('/')[0] === '..') return 'outside';
  if (/[\n\0]/.test(name)) return 'missing';
  const { stdout } = await tryGit(git, ['cat-file', '--batch-check', '--follow-symlinks'], {
    input: `${commit}:${name}\n`,
  });
  if (stdout.startsWith('symlink ')) return 'outside';
  const [, id, type, size] = /^(\w+) (blob|tree|commit) (\d+)\n$/.exec(stdout) ?? [];
  if (id === undefined) return 'missing';
  if (type !== 'blob') return 'not-a-file';
  if (Number(size) > maxBytes) return 'too-large';
  // As bytes, so that the caller can check whether the file is UTF-8.
  const blob = await tryGit(git, ['cat-file', 'blob', id], { encoding: 'latin1' });
  return blob.code === 0 ? Buffer.from(blob.stdout, 'latin1') : 'missing';
}
