import { join } from 'node:path';
import { runGit } from '../git/git.ts';
import { diffTrees, idOf, isRegular } from '../git/trees.ts';
import { statsOf } from '../paths.ts';
import { copyFolder } from '../policy/layer.ts';
import type { PrivateClone } from '../workspace/workspace.ts';
import { copyLfsObject, lfsStorageOf, readPointers } from './filters/lfs-objects.ts';
import { withClone, type OpenClone, type WorkOptions } from './open-clone.ts';

/** Commits of the repository: an agent may take in the changes from any of `starts` to `end`. */
interface WorkEnds {
  starts: string[];
  end: string;
}

/** Copies saved work into a clone that does not borrow the repository's objects, so that agents there can read it. */
export function admitWork(clone: PrivateClone, work: WorkEnds, options: WorkOptions): Promise<void> {
  return withClone(clone, { ...options, writes: 'git' }, async (open) => {
    await packCommits(open, [...work.starts, work.end]);
    await copyLfsContent(open, work);
  });
}

async function packCommits({ git, objects, temporary, commit }: OpenClone, commits: string[]): Promise<void> {
  // Quoted, since a colon would divide the path.
  const variables = {
    ...git.variables,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(temporary, 'objects')),
  };
  const lines = [...commits, ...(commit === undefined ? [] : [`^${commit}`])];
  await runGit({ ...git, variables }, ['pack-objects', '--quiet', '--revs', join(objects, 'pack/pack')], {
    lines,
  });
}

async function copyLfsContent(clone: OpenClone, { starts, end }: WorkEnds): Promise<void> {
  const changes = await Promise.all(starts.map((start) => diffTrees(clone.repository, start, end)));
  const entries = changes.flatMap((some) => [...some.values()].map(({ after }) => after));
  const pointers = await readPointers(clone.repository, entries.filter(isRegular).map(idOf));
  const [storage, staged] = [lfsStorageOf(clone), join(clone.temporary, 'admitted')];
  for (const pointer of pointers.values()) await copyLfsObject(pointer, [storage], join(staged, 'lfs'));
  // The last step is confined, since an agent may have put links in the clone's `.git`.
  if (statsOf(staged)) await copyFolder(staged, clone.gitDir);
}
