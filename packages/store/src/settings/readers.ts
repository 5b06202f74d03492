import { readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { codeOf, isSecretFileName, isWithin, messageOf } from '@farero/base';
import { repositoryOf } from './locate.ts';

export const MAX_FILE_BYTES = 1024 * 1024;

/** What is wrong with a file, worded to follow its name. */
export interface Unread {
  ok: false;
  problem: string;
  fix: string;
}

export type FileRead = { ok: true; bytes: Uint8Array } | Unread;

/** Reads a settings file or one that it names, by a path relative to the settings file's folder. */
export type Reader = (name: string) => Promise<FileRead>;

/** The user's own settings may name any file. */
export function userReader(settingsFile: string): Reader {
  return (name) => readSmallFile(path.resolve(path.dirname(settingsFile), expandTilde(name)), () => true);
}

/** A project file comes with a cloned repository, so it reaches only that work tree, and nothing in `hidden`. */
export function projectReader(projectFile: string, hidden?: string): Reader {
  const folder = path.dirname(projectFile);
  const isAllowed = (target: string): Promise<boolean> => isProjectReadable(folder, target, hidden);
  return async (name) => (isRooted(name) ? OUTSIDE : readSmallFile(path.resolve(folder, name), isAllowed));
}

/** Whether a project file in `folder` may name `target`, which is a real path. */
export async function isProjectReadable(folder: string, target: string, hidden?: string): Promise<boolean> {
  const root = await realpath((await repositoryOf(folder)) ?? folder);
  const home = hidden === undefined ? undefined : await realpath(hidden).catch(() => hidden);
  // A CI checkout keeps its access token in .git/config.
  const isGitData = path.relative(root, target).toLowerCase().split(path.sep).includes('.git');
  const isInHome = home !== undefined && isWithin(home, target) && !isWithin(home, folder);
  // The sandbox keeps the person's `.env` from agents, so it must not reach them as instructions.
  const name = path.basename(target);
  const isSecret = isSecretFileName(name) || name === '.npmrc';
  return isWithin(root, target) && !isGitData && !isInHome && !isSecret;
}

/** A commit's files, by their paths from the top of the repository. */
export interface Commit {
  root: string;
  commit: string;
  list(folder: string): Promise<string[]>;
  read(
    file: string,
    maxBytes: number,
  ): Promise<Uint8Array | 'missing' | 'outside' | 'not-a-file' | 'too-large'>;
}

/** Reads from a commit, for a project file in `folder` of it. The work tree plays no part. */
export function commitReader(source: Commit, folder: string): Reader {
  const missing = unreadable(
    `is not in commit ${source.commit.slice(0, 12)}`,
    'Commit it there, or correct the path.',
  );
  const problems = { missing, outside: OUTSIDE, 'not-a-file': NOT_A_FILE, 'too-large': TOO_LARGE };
  return async (name) => {
    if (isRooted(name)) return OUTSIDE;
    const found = await source.read(path.posix.join(folder, name), MAX_FILE_BYTES);
    return typeof found === 'string' ? problems[found] : { ok: true, bytes: found };
  };
}

function isRooted(name: string): boolean {
  return path.isAbsolute(name) || name.startsWith('~/');
}

export function expandTilde(file: string): string {
  return file === '~' || file.startsWith('~/') ? path.join(homedir(), file.slice(1)) : file;
}

export const OUTSIDE = unreadable(
  "is not among the repository's own files",
  'Keep the file in the repository, and name it by a relative path. A link may not lead out, or to secrets such as .env.',
);
const NOT_A_FILE = unreadable('is not a regular file', 'Put a text file in its place.');
const TOO_LARGE = unreadable('is over the limit of 1 MiB', 'Shorten it.');

export async function readSmallFile(
  file: string,
  isAllowed: (target: string) => boolean | Promise<boolean>,
): Promise<FileRead> {
  try {
    const target = await realpath(file);
    if (!(await isAllowed(target))) return OUTSIDE;
    const stats = await stat(target);
    if (!stats.isFile()) return NOT_A_FILE;
    if (stats.size > MAX_FILE_BYTES) return TOO_LARGE;
    return { ok: true, bytes: await readFile(target) };
  } catch (error) {
    return codeOf(error) === 'ENOENT'
      ? unreadable('does not exist, or is a link to nothing', `Create ${file}, or correct the path.`)
      : unreadable(`cannot be read (${messageOf(error)})`, 'Check its path and permissions.');
  }
}

export function unreadable(problem: string, fix: string): Unread {
  return { ok: false, problem, fix };
}
