import { readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { codeOf, messageOf } from '@farero/base';
import { repositoryOf } from './locate.ts';

export const MAX_FILE_BYTES = 1024 * 1024;

/** A file's bytes, or what is wrong with it, worded to follow its name. */
export type FileRead = { ok: true; bytes: Uint8Array } | { ok: false; problem: string; fix: string };

/** Reads a settings file or one that it names, by a path relative to the settings file's folder. */
export type Reader = (name: string) => Promise<FileRead>;

/** The user may name any file. */
export function userReader(settingsFile: string): Reader {
  return (name) => readSmallFile(path.resolve(path.dirname(settingsFile), expandTilde(name)), () => true);
}

/** A project file comes with a cloned repository, so it reaches only that work tree, and nothing in `hidden`. */
export function projectReader(projectFile: string, hidden?: string): Reader {
  const folder = path.dirname(projectFile);
  const isAllowed = async (target: string): Promise<boolean> => {
    const root = await realpath((await repositoryOf(folder)) ?? folder);
    const secrets = hidden === undefined ? undefined : await realpath(hidden).catch(() => hidden);
    // A CI checkout keeps its access token in .git/config.
    const isGitData = path.relative(root, target).toLowerCase().split(path.sep).includes('.git');
    const isSecret = secrets !== undefined && contains(secrets, target) && !contains(secrets, folder);
    return contains(root, target) && !isGitData && !isSecret;
  };
  return async (name) =>
    path.isAbsolute(name) || name.startsWith('~/')
      ? OUTSIDE
      : readSmallFile(path.resolve(folder, name), isAllowed);
}

export function expandTilde(file: string): string {
  return file === '~' || file.startsWith('~/') ? path.join(homedir(), file.slice(1)) : file;
}

const OUTSIDE = unreadable(
  "is not among the repository's own files",
  'Keep the file in the repository, and name it by a relative path. A link may not lead out.',
);

async function readSmallFile(
  file: string,
  isAllowed: (target: string) => boolean | Promise<boolean>,
): Promise<FileRead> {
  try {
    const target = await realpath(file);
    if (!(await isAllowed(target))) return OUTSIDE;
    const stats = await stat(target);
    if (!stats.isFile()) return unreadable('is not a regular file', 'Put a text file in its place.');
    if (stats.size > MAX_FILE_BYTES) return unreadable('is over the limit of 1 MiB', 'Shorten it.');
    return { ok: true, bytes: await readFile(target) };
  } catch (error) {
    return codeOf(error) === 'ENOENT'
      ? unreadable('does not exist, or is a link to nothing', `Create ${file}, or correct the path.`)
      : unreadable(`cannot be read (${messageOf(error)})`, 'Check its path and permissions.');
  }
}

function unreadable(problem: string, fix: string): FileRead {
  return { ok: false, problem, fix };
}

function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}
