import { existsSync } from 'node:fs';
import { realpath, rm, symlink } from 'node:fs/promises';
import path from 'node:path';
import { makeStateFolder } from './state-files.ts';

/**
 * Links those of the user's login files that exist into an agent's private folder, and returns their real paths,
 * to be made writable. A copy would not do: refreshing a token can end the one that the user still holds.
 *
 * The parent of `privateFolder` must be the state folder, or come from `makeStateFolder`.
 */
export async function shareFiles(
  userFolder: string,
  privateFolder: string,
  names: readonly string[],
): Promise<string[]> {
  await makeStateFolder(path.dirname(privateFolder), path.basename(privateFolder));
  const shared: string[] = [];
  for (const name of names) {
    const [original, link] = [path.join(userFolder, name), path.join(privateFolder, name)];
    await rm(link, { recursive: true, force: true });
    if (!existsSync(original)) continue;
    const real = await realpath(original);
    await symlink(real, link);
    shared.push(real);
  }
  return shared;
}
