import { realpath } from 'node:fs/promises';
import path from 'node:path';
import type { Home } from '../home.ts';
import { findProjectFile, isPresent, PROJECT_FILE } from './locate.ts';
import { parseProjectSettings, parseUserSettings } from './parse.ts';
import { commitReader, projectReader, userReader, type Commit, type Reader } from './readers.ts';
import { refuseSettings } from './refusal.ts';
import type { Settings, UserSettings } from './settings.ts';

/** Reads and checks the user's settings, and the project file that governs `cwd`. Creates nothing. */
export async function loadSettings(home: Home, cwd: string): Promise<Settings> {
  const user = await loadUserSettings(home.settingsFile);
  const projectFile = await findProjectFile(cwd);
  if (projectFile === undefined) return { user, project: {} };

  const read = projectReader(projectFile, home.folder);
  const project = await parseProjectSettings(projectFile, await readSettingsFile(projectFile, read), read);
  return { user, project, projectFile };
}

/** The same, but with the project file and its instruction files as they are in a commit. */
export async function loadSettingsAt(home: Home, cwd: string, source: Commit): Promise<Settings> {
  const user = await loadUserSettings(home.settingsFile);
  const steps = path
    .relative(source.root, await realpath(cwd))
    .split(path.sep)
    .filter(Boolean);
  for (let depth = steps.length; depth >= 0; depth--) {
    const folder = steps.slice(0, depth).join('/');
    const file = path.posix.join(folder, PROJECT_FILE);
    if ((await source.read(file, 0)) === 'missing') continue;
    // `COMMIT:PATH` is the form that `git show` takes.
    const [projectFile, read] = [`${source.commit}:${file}`, commitReader(source, folder)];
    const project = await parseProjectSettings(
      projectFile,
      await readSettingsFile(projectFile, () => read(PROJECT_FILE)),
      read,
    );
    return { user, project, projectFile };
  }
  return { user, project: {} };
}

export async function readSettingsFile(file: string, read: Reader): Promise<Uint8Array> {
  const result = await read(path.basename(file));
  if (result.ok) return result.bytes;
  const message = `The file ${result.problem}.`;
  throw refuseSettings([{ severity: 'error', code: 'unreadable-file', file, message, fix: result.fix }]);
}

async function loadUserSettings(file: string): Promise<UserSettings> {
  if (!(await isPresent(file))) return {};
  const read = userReader(file);
  return parseUserSettings(file, await readSettingsFile(file, read), read);
}
