import { lstatSync } from 'node:fs';
import path from 'node:path';
import { walkFiles } from '@farero/sandbox';
import type { Launch } from '../profile.ts';

/**
 * Codex's settings that turn off each skill in the workspace. Even in a folder that it does not trust, it loads one from
 * `.agents` or `.codex` that a message names as `$NAME`. Only a skill's path turns that off.
 */
export function disableWorkspaceSkills({ cwd, filesAt }: Launch): object[] {
  const folders = foldersFromTop(filesAt);
  if (!folders.some((folder) => holds(folder, '.agents') || holds(folder, '.codex'))) return [];
  // Codex follows links, so a skill may be anywhere in the repository.
  return [...walkFiles(folders[0] ?? filesAt, (file) => file.endsWith('/.git'))]
    .filter((file) => path.basename(file).toLowerCase() === 'skill.md')
    .map((file) => ({ path: path.join(cwd, path.relative(filesAt, file)), enabled: false }));
}

/** Outside a repository, only `cwd` itself. */
function foldersFromTop(cwd: string): string[] {
  const folders: string[] = [];
  for (let folder = cwd; folder !== folders[0]; folder = path.dirname(folder)) {
    folders.unshift(folder);
    if (holds(folder, '.git')) return folders;
  }
  return [cwd];
}

function holds(folder: string, name: string): boolean {
  return lstatSync(path.join(folder, name), { throwIfNoEntry: false }) !== undefined;
}
