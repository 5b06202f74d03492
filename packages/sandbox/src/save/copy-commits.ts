import { join } from 'node:path';
import { runGit } from '../git/git.ts';
import type { PrivateClone } from '../workspace/workspace.ts';
import { withClone, type WorkOptions } from './open-clone.ts';

/** Copies commits of the repository into a clone that does not borrow its objects, so that agents there can read them. */
export function copyCommits(clone: PrivateClone, commits: string[], options: WorkOptions): Promise<void> {
  return withClone(clone, { ...options, writes: 'git' }, async ({ git, objects, temporary, commit }) => {
    // Quoted, since a colon would divide the path.
    const variables = {
      ...git.variables,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(temporary, 'objects')),
    };
    const lines = [...commits, ...(commit === undefined ? [] : [`^${commit}`])];
    await runGit({ ...git, variables }, ['pack-objects', '--quiet', '--revs', join(objects, 'pack/pack')], {
      lines,
    });
  });
}
