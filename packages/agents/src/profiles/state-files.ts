// The agent can plant links in its state folder, and the engine writes there from outside the sandbox. So whatever is
// in the way is replaced, never followed.
import { lstat, mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';

/** Writes the file `name`, which may lie in subfolders of `stateDir`, and returns its path. */
export async function writeStateFile(
  stateDir: string,
  name: string,
  text: string,
  mode = 0o600,
): Promise<string> {
  const file = await clearStateFile(stateDir, name);
  await writeFile(file, text, { flag: 'wx', mode });
  return file;
}

/** Makes `name` a link to `target`. With no target, it only removes what is there. */
export async function linkStateFile(stateDir: string, name: string, target?: string): Promise<void> {
  const file = await clearStateFile(stateDir, name);
  if (target !== undefined) await symlink(target, file);
}

async function clearStateFile(stateDir: string, name: string): Promise<string> {
  const file = path.join(await makeStateFolder(stateDir, path.dirname(name)), path.basename(name));
  await rm(file, { recursive: true, force: true });
  return file;
}

/** Makes each step of the relative path `name` a real folder, keeping those that are. Returns the last. */
export async function makeStateFolder(stateDir: string, name: string): Promise<string> {
  let folder = stateDir;
  for (const step of path.normalize(name).split(path.sep)) {
    folder = path.join(folder, step);
    const found = await lstat(folder).catch(() => undefined);
    if (found?.isDirectory()) continue;
    await rm(folder, { force: true });
    await mkdir(folder, { mode: 0o700 });
  }
  return folder;
}
