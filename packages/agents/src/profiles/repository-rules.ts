import { readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { headOf, isWithin } from '@farero/base';
import type { Launch } from './profile.ts';

const MAX_FILE_CHARS = 40_000;

/**
 * Reads the rules files called `names`, from the repository's root down to `cwd`. The agents would read them only along
 * with the repository's hooks and settings, which the profiles turn off.
 */
export async function readRepositoryRules(
  { cwd, filesAt }: Pick<Launch, 'cwd' | 'filesAt'>,
  names: string[],
): Promise<string> {
  const start = await realpath(filesAt);
  const folders = await foldersFromRoot(start);
  const [root = start] = folders;
  const candidates = folders.flatMap((folder) => names.map((name) => path.join(folder, name)));
  const found = await Promise.all(candidates.map((file) => fileWithin(root, file)));
  const files = new Set(found.filter((file) => file !== undefined));
  const sections = [...files].map((file) => formatSection(file, path.join(cwd, path.relative(start, file))));
  return (await Promise.all(sections)).join('\n\n');
}

/** Outside a repository, only `cwd` itself. */
async function foldersFromRoot(cwd: string): Promise<string[]> {
  const folders: string[] = [];
  for (let folder = cwd; folder !== folders[0]; folder = path.dirname(folder)) {
    folders.unshift(folder);
    if (await stat(path.join(folder, '.git')).catch(() => undefined)) return folders;
  }
  return [cwd];
}

/** The engine reads outside the sandbox, so it follows no link out of the repository. */
async function fileWithin(root: string, file: string): Promise<string | undefined> {
  const real = await realpath(file).catch(() => undefined);
  return real !== undefined && isWithin(root, real) && (await stat(real)).isFile() ? real : undefined;
}

async function formatSection(file: string, shownAs: string): Promise<string> {
  const text = await readFile(file, 'utf8');
  const rest = text.length > MAX_FILE_CHARS ? '\n[Read the file for the rest.]' : '';
  return `The repository's rules, from ${shownAs}:\n\n${headOf(text, MAX_FILE_CHARS).trim()}${rest}`;
}
