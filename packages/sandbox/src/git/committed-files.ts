import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { FareroError } from '@farero/base';
import { findBase } from '../workspace/base.ts';
import { askGit, tryGit, type Git } from './git.ts';

/** The files of one commit, whatever the work tree holds. */
export interface CommittedFiles {
  /** The top of the work tree. */
  root: string;
  commit: string;
  /** The repository's object store. */
  objects: string;
  /** The id of the folder at a path, which is taken as for `read`. */
  findFolder(folder: string): Promise<string | undefined>;
  /** The files below a folder, by their paths from it. It follows links, and enters each linked folder once. */
  list(folder: string): Promise<string[]>;
  /** Takes a path from `root`, and follows links that stay inside the commit. */
  read(file: string, maxBytes: number): Promise<Uint8Array | Unreadable>;
}

const LINK_MODE = '120000';

export type Unreadable = 'missing' | 'outside' | 'not-a-file' | 'too-large';

export async function openCommit(cwd: string, ref: string): Promise<CommittedFiles> {
  // A fetched `refs/replace` entry could put other content under the commit's own name.
  const git: Git = { cwd, env: process.env, variables: { GIT_NO_REPLACE_OBJECTS: '1' } };
  const [root, found, objects = ''] = await Promise.all([
    askGit(git, ['rev-parse', '--show-toplevel']),
    findBase(git, ref),
    askGit(git, ['rev-parse', '--git-path', 'objects']),
  ]);
  if (root === undefined || found === undefined) {
    const reason = root === undefined ? `${cwd} is not in a git repository` : `it names no commit in ${root}`;
    throw new FareroError('usage', 'unknown-ref', `Cannot read files at ${JSON.stringify(ref)}: ${reason}.`, {
      hint: 'Give a branch, tag or commit of the repository, and fetch it first if need be.',
    });
  }
  const { commit } = found;
  const atTop = { ...git, cwd: root };
  const findFolder = async (folder: string): Promise<string | undefined> => {
    const entry = await findEntry(atTop, commit, folder);
    return typeof entry !== 'string' && entry.type === 'tree' ? entry.id : undefined;
  };
  const list = async (folder: string, entered: Set<string>): Promise<string[]> => {
    const tree = await findFolder(folder);
    if (tree === undefined || entered.has(tree)) return [];
    const files: string[] = [];
    for (const entry of (await askGit(atTop, ['ls-tree', '-r', '-z', tree]))?.split('\0').filter(Boolean) ??
      []) {
      const name = entry.slice(entry.indexOf('\t') + 1);
      const linked = entry.startsWith(LINK_MODE)
        ? await list(path.posix.join(folder, name), entered.add(tree))
        : [];
      for (const file of linked.length > 0 ? linked.map((inner) => `${name}/${inner}`) : [name])
        files.push(file);
    }
    return files;
  };
  return {
    root,
    commit,
    objects: path.resolve(await realpath(cwd), objects),
    read: (file, maxBytes) => readBlob(atTop, commit, file, maxBytes),
    findFolder,
    list: (folder) => list(folder, new Set()),
  };
}

async function findEntry(
  git: Git,
  commit: string,
  file: string,
): Promise<{ id: string; type: string; size: number } | Unreadable> {
  const name = path.posix.normalize(file);
  if (path.posix.isAbsolute(name) || name.split('/')[0] === '..') return 'outside';
  if (/[\n\0]/.test(name)) return 'missing';
  const { stdout } = await tryGit(git, ['cat-file', '--batch-check', '--follow-symlinks'], {
    input: `${commit}:${name === '.' ? '' : name}\n`,
  });
  if (stdout.startsWith('symlink ')) return 'outside';
  const [, id, type = '', size] = /^(\w+) (blob|tree|commit) (\d+)\n$/.exec(stdout) ?? [];
  return id === undefined ? 'missing' : { id, type, size: Number(size) };
}

async function readBlob(
  git: Git,
  commit: string,
  file: string,
  maxBytes: number,
): Promise<Uint8Array | Unreadable> {
  const entry = await findEntry(git, commit, file);
  if (typeof entry === 'string') return entry;
  if (entry.type !== 'blob') return 'not-a-file';
  if (entry.size > maxBytes) return 'too-large';
  // As bytes, so that the caller can check whether the file is UTF-8.
  const blob = await tryGit(git, ['cat-file', 'blob', entry.id], { encoding: 'latin1' });
  return blob.code === 0 ? Buffer.from(blob.stdout, 'latin1') : 'missing';
}
