import { appendFile, mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Git } from '../git/git.ts';
import { listIgnored } from '../git/list-files.ts';
import { isRealFolder, statsOf } from '../paths.ts';
import { toolFolderAt } from '../workspace/tool-folders.ts';

/**
 * Chooses the ignored paths that the copy of a named commit gets from the checkout, and has its git ignore them too.
 * Only installed dependencies qualify: a build's output is another commit's, and tests would pass or fail on that.
 */
export async function lendDependencies(checkout: Git, copy: string): Promise<string[]> {
  // The commit's own files win, and a link among them must not lead the copying elsewhere.
  const isFree = (path: string): boolean => isRealFolder(dirname(path)) && statsOf(path) === undefined;
  const paths = (await listIgnored(checkout)).filter(
    (path) => toolFolderAt(join(checkout.cwd, path)) === 'dependencies' && isFree(join(copy, path)),
  );
  const patterns = paths.map((path) => `\n/${path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}\n`);
  await mkdir(join(copy, '.git/info'), { recursive: true });
  await appendFile(join(copy, '.git/info/exclude'), patterns.join(''));
  return paths;
}
