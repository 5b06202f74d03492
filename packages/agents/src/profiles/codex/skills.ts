import { lstatSync } from 'node:fs';
import path from 'node:path';
import { walkFiles } from '@farero/sandbox';
import type { Launch } from '../profile.ts';
import { foldersFromRoot } from '../repository-rules.ts';

/**
 * Codex's settings that keep the workspace's skills out of its prompt. Even in a folder that it does not trust, it lists
 * those in `.agents` and `.codex`, and loads one that a message names as `$NAME`. Only a skill's path turns that off.
 */
export async function withoutWorkspaceSkills({ cwd, filesAt }: Launch): Promise<object> {
  const folders = await foldersFromRoot(filesAt);
  const mayHaveSkills = folders.some((folder) =>
    ['.agents', '.codex'].some((name) => lstatSync(path.join(folder, name), { throwIfNoEntry: false })),
  );
  // Codex follows links, so a skill may be anywhere in the repository.
  const files = mayHaveSkills ? [...walkFiles(folders[0] ?? filesAt, (file) => file.endsWith('/.git'))] : [];
  const config = files
    .filter((file) => path.basename(file).toLowerCase() === 'skill.md')
    .map((file) => ({ path: path.join(cwd, path.relative(filesAt, file)), enabled: false }));
  return { include_instructions: false, config };
}
