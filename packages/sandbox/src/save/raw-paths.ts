import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { recordsOf, runGit, type Git } from '../git/git.ts';
import { ancestorsOf } from '../paths.ts';
import { statsAt, toText } from '../raw-files.ts';

/** Runs git on records that end in NUL. One character stands for one byte, since a name need not be UTF-8. */
export async function runRaw(git: Git, args: string[], records: string[] = []): Promise<string[]> {
  const input = Buffer.from(records.map((record) => `${record}\0`).join(''), 'latin1');
  return recordsOf(await runGit(git, args, { input, encoding: 'latin1' }));
}

/** The file that a path from `runRaw` names. */
export function fileAt(git: Git, path: string): string {
  return join(git.cwd, toText(path));
}

/** The path itself, and each folder above it in the work tree. */
export function withFoldersAbove(path: string): string[] {
  return [path, ...ancestorsOf(path).filter((folder) => folder !== '.')];
}

/** Whether a path begins at the top of the work tree and only goes down. */
export function isTreePath(path: string): boolean {
  return path.split('/').every((name) => !['', '.', '..'].includes(name));
}

/** An agent can write any path in the index or the notes. One that leads out, or through a link, names nothing. */
export function statsInTree({ cwd }: Git, path: string): Stats | undefined {
  if (!isTreePath(path)) return undefined;
  const folders = withFoldersAbove(path).slice(1).reverse();
  return folders.every((folder) => statsAt(cwd, folder)?.isDirectory()) ? statsAt(cwd, path) : undefined;
}
