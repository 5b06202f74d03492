// Whatever may hold a key or a token goes in the scratch folder, which is removed even if the engine is killed.
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Launch } from './profile.ts';
import { linkStateFile } from './state-files.ts';

/** Writes a file in the scratch folder, links the state folder's `name` to it, and returns the file. */
export async function writeSecretFile(launch: Launch, name: string, text: string): Promise<string> {
  const file = path.join(await makeScratchFolder(launch, 'settings'), path.basename(name));
  await writeFile(file, text, { flag: 'wx', mode: 0o600 });
  await linkStateFile(launch.stateDir, name, file);
  return file;
}

export async function makeScratchFolder({ scratchDir }: Launch, name: string): Promise<string> {
  const folder = path.join(scratchDir, 'agent', name);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/**
 * Returns a function that updates an agent's copy of a login. The file is replaced, never half written, so give the
 * agent read access to its folder rather than to the file.
 */
export function createLoginWriter(file: string): (login: object) => Promise<void> {
  let written: string | undefined;
  return async (login) => {
    const text = JSON.stringify(login);
    if (text === written) return;
    await writeFile(`${file}.new`, text, { mode: 0o600 });
    await rename(`${file}.new`, file);
    written = text;
  };
}
