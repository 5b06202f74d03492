import { join } from 'node:path';
import { runGit } from '../git/git.ts';
import { statsOf } from '../paths.ts';
import { walkFiles } from '../workspace/walk.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { commitTree, readCommits } from './commits.ts';
import { noteFiltered, settleFiltered } from './filtered-files.ts';
import { noteInherited } from './left-behind.ts';
import { damagedClone, withClone, type WorkOptions } from './open-clone.ts';
import { runRaw } from './raw-paths.ts';
import { writeNotes, type Note } from './start-notes.ts';
import { readWorkTree, writeTree } from './work-tree.ts';

const MESSAGE = 'Record the uncommitted changes that the work starts from';

/**
 * The commit that stands for a clone as it is now: HEAD if it is clean, or else a commit on top of HEAD with its
 * uncommitted and untracked files. HEAD, the index and the files stay as they are.
 */
export function markStart(clone: Workspace, options: WorkOptions): Promise<string> {
  return withClone(clone, { ...options, writable: true }, async (open) => {
    const { git, gitDir } = open;
    refuseDetours(gitDir);
    const work = await readWorkTree(open);
    const notes = [...(await noteFiltered(git, work)), ...(await noteInherited(git, work))];
    await settleFiltered(git, work, notes);
    const [tree, [head]] = await Promise.all([writeTree(git, work), readCommits(git, ['HEAD'])]);
    // With HEAD's time, the same state always gives the same commit.
    const commit = { tree, parent: head?.id, message: MESSAGE, time: head?.time ?? '0' };
    const start = head?.tree === tree ? head.id : await commitTree(git, commit);

    const entries = await runRaw(git, ['ls-files', '-z', '--stage']);
    const untracked = entries.flatMap((record): Note[] => {
      const [, value = '', path = ''] = /^(\d+ \w+) \d\t(.*)$/s.exec(record) ?? [];
      return work.index.has(path) ? [] : [{ kind: 'untracked', value, path }];
    });
    await runGit(git, ['update-ref', '--no-deref', `refs/farero/start/${start}`, start]);
    await writeNotes(gitDir, start, [...notes, ...untracked]);
    return start;
  });
}

/** Git would write its objects and the ref through any of these. */
function refuseDetours(gitDir: string): void {
  const files = ['objects', 'refs', 'logs'].flatMap((name) => [
    ...walkFiles(join(gitDir, name), () => false),
  ]);
  const detour = files.find((file) => statsOf(file)?.isSymbolicLink());
  if (detour !== undefined) throw damagedClone(detour);
}
