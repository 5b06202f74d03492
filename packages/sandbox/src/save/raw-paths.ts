import { lstatSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { recordsOf, runGit, type Git } from '../git/git.ts';
import { ancestorsOf, unlessOutOfReach } from '../paths.ts';

/** Runs git on records that end in NUL. One character stands for one byte, since a name need not be UTF-8. */
export async function runRaw(git: Git, args: string[], records: string[] = []): Promise<string[]> {
  const input = Buffer.from(records.map((record) => `${record}\0`).join(''), 'latin1');
  return recordsOf(await runGit(git, args, { input, encoding: 'latin1' }));
}

/** The file that a path from `runRaw` names. */
export function fileAt(git: Git, path: string): string {
  return join(git.cwd, fromRaw(path));
}

/** The same file by its bytes, which reach it even if its name is not UTF-8. */
export function rawFileAt(git: Git, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${git.cwd}/`), Buffer.from(path, 'latin1')]);
}

export function rawStatsOf(git: Git, path: string): Stats | undefined {
  return unlessOutOfReach(() => lstatSync(rawFileAt(git, path), { throwIfNoEntry: false }));
}

export function toRaw(path: string): string {
  return Buffer.from(path).toString('latin1');
}

export function fromRaw(path: string): string {
  return Buffer.from(path, 'latin1').toString();
}

/** The path itself, and each folder above it in the work tree. */
export function withFoldersAbove(path: string): string[] {
  return [path, ...ancestorsOf(path).filter((folder) => folder !== '.')];
}
