import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { invalidPackage } from '@farero/manifest';
import { gitOffline, gitOnline, type Repository } from './run-git.ts';

export const FULL_COMMIT = /^[0-9a-f]{40}$/i;
export const LINK = '120000';

/** These outrank every `.gitattributes`, so files are written as they were committed. */
const NO_CONVERSION = '* -text -eol -ident -filter -working-tree-encoding\n';
const FETCH = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules'];

export interface GitFile {
  mode: string;
  id: string;
  size: number;
  path: string;
}

export async function createRepository(name: string, scratch: string, format = 'sha1'): Promise<Repository> {
  const repository = { name, folder: await mkdtemp(path.join(scratch, 'git-')) };
  await gitOffline(repository, ['init', '--quiet', '--bare', '--template=', `--object-format=${format}`]);
  await mkdir(path.join(repository.folder, 'info'), { recursive: true });
  await writeFile(path.join(repository.folder, 'info', 'attributes'), NO_CONVERSION);
  return repository;
}

/** Fetches a full commit or a ref without its history, and gives the commit. */
export async function fetchCommit(repository: Repository, ref: string): Promise<string> {
  await gitOnline(repository, [...FETCH, '--depth=1', '--', addressOf(repository), ref]);
  return gitOffline(repository, ['rev-parse', '--verify', 'FETCH_HEAD^{commit}']);
}

/** The commit that a branch, a tag or a short commit stands for now. */
export async function findCommit(repository: Repository, ref: string): Promise<string | undefined> {
  const address = addressOf(repository);
  const lines = (await gitOnline(repository, ['ls-remote', '--', address, ref, `${ref}^{}`])).split('\n');
  for (const name of [ref, `refs/tags/${ref}^{}`, `refs/tags/${ref}`, `refs/heads/${ref}`]) {
    const found = lines.find((line) => line.endsWith(`\t${name}`));
    if (found !== undefined) return found.split('\t')[0];
  }
  if (!/^[0-9a-f]{4,}$/i.test(ref)) return undefined;
  // A server cannot expand a short commit, so fetch the history without its files.
  await gitOnline(repository, [...FETCH, '--filter=tree:0', '--', address, 'refs/heads/*:refs/heads/*']);
  return gitOffline(repository, ['rev-parse', '--verify', `${ref}^{commit}`]);
}

/** The files at and below some paths of a commit. An empty path is the top. */
export async function listCommitted(
  repository: Repository,
  commit: string,
  paths: string[],
): Promise<GitFile[]> {
  const only = paths.includes('') ? [] : paths;
  const listing = await gitOffline(repository, ['ls-tree', '-r', '-l', '-z', commit, '--', ...only]);
  return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)].map(
    ([, mode = '', id = '', size, file = '']) => ({ mode, id, size: Number(size) || 0, path: file }),
  );
}

/** Writes files at their paths below `dest`. It replaces none. */
export async function writeFiles(repository: Repository, files: GitFile[], dest: string): Promise<void> {
  await mkdir(dest, { recursive: true });
  const index = files.map((file) => `${file.mode} ${file.id}\t${file.path}\0`).join('');
  const inDest = `--work-tree=${dest}`;
  await gitOffline(repository, [inDest, 'update-index', '-z', '--index-info'], index);
  // git skips, with only a warning, a name that can mean `.git` on some system, such as `git~1`.
  const taken = new Set((await gitOffline(repository, [inDest, 'ls-files', '-z'])).split('\0'));
  const file = files.find((wanted) => !taken.has(wanted.path))?.path;
  if (file !== undefined) {
    const message = 'git refuses to write a file of this name.';
    throw invalidPackage([{ severity: 'error', code: 'nonportable-name', file, message, fix: 'Rename it.' }]);
  }
  await gitOffline(repository, [inDest, 'checkout-index', '--all']);
}

function addressOf({ name }: Repository): string {
  return `https://github.com/${name}`;
}
