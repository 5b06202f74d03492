// A file's name need not be UTF-8. So a "raw" path has one character for each byte, as `runRaw` gives it. It is
// relative to the top of a work tree, which is ''.
import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { memoize } from '@farero/base';
import type { Git } from './git/git.ts';
import { ancestorsOf, ifAccessible } from './paths.ts';

const NOT_ASCII = /[\x80-\uffff]/;

export function onDisk(top: string, path: string): string | Buffer {
  if (!NOT_ASCII.test(path)) return `${top}/${path}`;
  return Buffer.concat([Buffer.from(`${top}/`), Buffer.from(path, 'latin1')]);
}

export function toRaw(text: string): string {
  return NOT_ASCII.test(text) ? Buffer.from(text).toString('latin1') : text;
}

/** For people, and for programs that take a path as text. */
export function toText(path: string): string {
  return NOT_ASCII.test(path) ? Buffer.from(path, 'latin1').toString() : path;
}

/** A raw path in ASCII and on one line, as git reads it where it takes no NUL. */
export function quotePath(path: string): string {
  return `"${path.replace(/[^\w/.-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
}

/** Equal for all spellings that name one file where case is ignored, as on macOS. */
export function foldCase(path: string): string {
  return toText(path).normalize().toLowerCase();
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function childOf(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

export function isInside(folder: string, path: string): boolean {
  return folder === '' || (path.startsWith(folder) && (path[folder.length] ?? '/') === '/');
}

export function statsAt(top: string, path: string): Stats | undefined {
  return ifAccessible(() => lstatSync(onDisk(top, path), { throwIfNoEntry: false }));
}

export function childrenOf(top: string, folder: string): string[] {
  const names = ifAccessible(() => readdirSync(onDisk(top, folder), 'latin1')) ?? [];
  return names.map((name) => childOf(folder, name));
}

/** Yields `path` and all below it that `takes` accepts, each folder before its contents. Follows no link. */
export function* walk(
  top: string,
  path: string,
  takes: (path: string, stats: Stats) => boolean = () => true,
): Generator<[path: string, stats: Stats]> {
  const waiting = [path];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const stats = statsAt(top, next);
    if (stats === undefined || !takes(next, stats)) continue;
    yield [next, stats];
    if (stats.isDirectory()) for (const child of childrenOf(top, next)) waiting.push(child);
  }
}

export function fileAt(git: Git, path: string): string {
  return join(git.cwd, toText(path));
}

/** The path itself, and each folder above it in the work tree. */
export function withFoldersAbove(path: string): string[] {
  return [path, ...ancestorsOf(path).filter((folder) => folder !== '.')];
}

/** Whether a path begins at the top of the work tree and only goes down. */
export function isTreePath(path: string): boolean {
  return !/(^|\/)\.{0,2}(\/|$)/.test(path);
}

/** An agent can put any path in the index. One that leaves the work tree or passes a link counts as missing. */
export function statsInTree(git: Git, path: string): Stats | undefined {
  return statsReader(git)(path);
}

/** As `statsInTree`, for many paths. It looks at each folder once. */
export function statsReader({ cwd }: Git): (path: string) => Stats | undefined {
  const folders = new Map([['', true]]);
  const isFolder = (folder: string): boolean =>
    memoize(
      folders,
      folder,
      () => isFolder(parentOf(folder)) && statsAt(cwd, folder)?.isDirectory() === true,
    );
  return (path) => (isTreePath(path) && isFolder(parentOf(path)) ? statsAt(cwd, path) : undefined);
}
