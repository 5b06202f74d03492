import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { FareroError } from '@farero/base';
import { gitErrorOf, gitValue, tryGit, type Git } from '../git/git.ts';
import type { OpenClone } from './open-clone.ts';

/**
 * Sends `commits` to the repository as a pack, without the history of `known`. A bundle would not do: `git fetch` does
 * not check its objects before git 2.46, and `unpack-objects --strict` does.
 */
export async function sendObjects(
  { git, temporary }: OpenClone,
  repository: Git,
  { commits, known }: { commits: string[]; known: string[] },
): Promise<void> {
  const lines = [...commits, ...known.map((id) => `^${id}`)];
  const prefix = join(temporary, 'work');
  const name = await gitValue(git, ['pack-objects', '--quiet', '--revs', prefix], { lines });
  const input = createReadStream(`${prefix}-${name}.pack`);
  const result = await tryGit(repository, ['unpack-objects', '-q', '--strict'], { input }).finally(() =>
    input.destroy(),
  );
  if (result.code === 0) return;
  const message = `Cannot bring the work in ${git.cwd} into ${repository.cwd}: ${gitErrorOf(result)}`;
  throw new FareroError('failed', 'work-rejected', message, {
    hint: 'The work is still in the clone. Check that the disk has room, or copy the files you need from there.',
  });
}
