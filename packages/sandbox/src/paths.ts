import {
  accessSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Dirent,
  type Stats,
} from 'node:fs';
import { realpath, rm } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { codeOf, isWithin, makeTemporaryFolder } from '@farero/base';

/** Linux follows no more in one path. */
const MAX_LINKS = 40;

/** The folders above `path`, nearest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

/** Unlike `resolve`, this keeps each `..`: after a link, that leads to the parent of the link's target. */
export function joinUnresolved(folder: string, name: string): string {
  return isAbsolute(name) ? name : `${folder.replace(/\/$/, '')}/${name}`;
}

export function realPathOf(path: string): string | undefined {
  // An error costs far more than a look, and most of the paths that a sandbox asks about are absent.
  return existsSync(path) ? ifAccessible(() => realpathSync.native(path)) : undefined;
}

/** The real path that `path` has, or would have once it is created. */
export function futurePathOf(path: string): string {
  return realPathOf(path) ?? (dirname(path) === path ? path : locationOf(path));
}

/** Where `path` itself is or would be: the links above it are resolved, and a final one is not. */
export function locationOf(path: string): string {
  return join(futurePathOf(dirname(path)), basename(path));
}

/** What is at `path` itself, without following a final link. */
export function statsOf(path: string): Stats | undefined {
  return ifAccessible(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** Whether `path` is a folder, with no link on the way to it. */
export function isRealFolder(path: string): boolean {
  return realPathOf(path) === path && statsOf(path)?.isDirectory() === true;
}

/** Whether `path` is a plain file, or a link to one. */
export function leadsToFile(path: string): boolean {
  return statsOf(realPathOf(path) ?? path)?.isFile() === true;
}

/** A missing folder has none. */
export function namesIn(folder: string): string[] {
  return (existsSync(folder) && ifAccessible(() => readdirSync(folder))) || [];
}

export function pathsIn(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name));
}

export function entriesIn(folder: string): Dirent[] {
  return ifAccessible(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** The text of a file. One that cannot be read is empty. */
export function textOf(file: string): string {
  return ifAccessible(() => readFileSync(file, 'utf8')) ?? '';
}

/** Runs `work` on a new folder whose path begins with `prefix`, and then removes the folder. */
export async function withTemporaryFolder<T>(
  prefix: string,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = await realpath(await makeTemporaryFolder(prefix));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

export interface Link {
  /** Where the link itself lies. Its folder is a real path. */
  path: string;
  target: string;
}

/** Each symbolic link that the system follows to reach `path`. */
export function linksTo(path: string): Link[] {
  if (realPathOf(path) === path) return [];
  const links: Link[] = [];
  const steps = path.split('/');
  let reached = '/';
  for (let step = steps.shift(); step !== undefined && links.length < MAX_LINKS; step = steps.shift()) {
    const next = join(reached, step);
    if (statsOf(next)?.isSymbolicLink()) {
      const target = readlinkSync(next);
      links.push({ path: next, target });
      steps.unshift(...target.split('/'));
      if (isAbsolute(target)) reached = '/';
    } else {
      reached = next;
    }
  }
  return links;
}

/** Each place that decides where `path` leads: the links on the way, and its end. */
export function stepsTo(path: string): string[] {
  return [...linksTo(path).map((link) => link.path), futurePathOf(path)];
}

/** Those that do not exist are left out. */
export function realPathsOf(paths: string[]): string[] {
  return paths.flatMap((path) => realPathOf(path) ?? []);
}

export function isAccessible(path: string | Buffer, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

export function isInAny(folders: string[], path: string): boolean {
  return folders.some((folder) => isWithin(folder, path));
}

/** Whether the way to `path` passes a link in one of `folders`. */
export function isLinkedIn(folders: string[], path: string): boolean {
  return linksTo(path).some((link) => isInAny(folders, link.path));
}

const INACCESSIBLE = new Set(['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG']);

export function ifAccessible<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (INACCESSIBLE.has(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** For `catch`, where a file that is not there is no failure. */
export function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
  return undefined;
}
