import { join } from 'node:path';
import { recordsOf, runGit, type Git } from '../git/git.ts';
import { ancestorsOf } from '../paths.ts';
import { toText } from '../raw-files.ts';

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
