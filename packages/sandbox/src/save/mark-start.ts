import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { runGit } from '../git/git.ts';
import { listIgnored } from '../git/list-files.ts';
import { diffTrees, emptyTree, NO_FILE, type Entries } from '../git/trees.ts';
import { statsOf } from '../paths.ts';
import { toRaw } from '../raw-paths.ts';
import { walkFiles } from '../walk-files.ts';
import type { PrivateClone } from '../workspace/workspace.ts';
import { commitTree, readCommits } from './commits.ts';
import { noteFiltered } from './filters/filtered-files.ts';
import { LFS } from './filters/filters.ts';
import { lfsStorageOf } from './filters/lfs-objects.ts';
import { plainIdAt } from './filters/plain-ids.ts';
import { noteInherited } from './left-behind.ts';
import { readNestedHeads } from './nested-heads.ts';
import { damagedClone, withClone, type OpenClone, type WorkOptions } from './open-clone.ts';
import { readFiles } from './read-files.ts';
import { notesTimeOf, writeNotes, type Note } from './start-notes.ts';
import { START_MESSAGE, type Start } from './start.ts';

export interface MarkOptions extends WorkOptions {
  /** The start of the clone that this one was made from. */
  source?: Start;
  /** As for `saveWork`. */
  onWorker?: boolean;
}

/** Records a clone as it is now. HEAD, the index and the files stay as they are. */
export function markStart(
  clone: PrivateClone,
  { source, onWorker, ...options }: MarkOptions,
): Promise<Start> {
  return withClone(clone, { ...options, writes: 'git' }, async (open) => {
    const { git, gitDir } = open;
    refuseLinks(gitDir);
    const { tree, indexTree, workTree, stored, filtered } = await readFiles(open, { onWorker });
    const [[head], ignored, unstaged, nestedHeads, ...notes] = await Promise.all([
      readCommits(git, ['HEAD']),
      listIgnored(git, 'latin1'),
      diffTrees(git, indexTree ?? tree, tree),
      readNestedHeads(open, workTree.unstaged),
      noteFiltered(git, filtered, new Set(stored.failures.keys())),
      noteInherited(git, workTree),
    ]);
    // With HEAD's time, the same state always gives the same commit.
    const uncommitted = { tree, parent: head?.id, message: START_MESSAGE, time: head?.time ?? '0' };
    const commit = head?.tree === tree ? head.id : await commitTree(git, uncommitted);

    const untracked = [...unstaged]
      .filter(([path, { after }]) => after !== NO_FILE && !workTree.index.has(path))
      .map(([path, { after }]): Note => ({ kind: 'untracked', value: after, path }));
    const staged = indexTree === head?.tree ? undefined : indexTree;
    const lines = (staged ? [commit, staged] : [commit]).map((id) => `update refs/farero/start/${id} ${id}`);
    await runGit(git, ['update-ref', '--no-deref', '--stdin'], { lines });
    // Made now, since a sandbox can only mount what exists, and a child task's first large file arrives later.
    if (stored.filters.cleans(LFS)) await mkdir(join(lfsStorageOf(open), 'objects'), { recursive: true });
    await writeNotes(gitDir, commit, [...notes.flat(), ...untracked]);
    const outer = source
      ? [{ ...source, leftovers: undefined, outer: undefined }, ...(source.outer ?? [])]
      : [];
    const time = notesTimeOf(gitDir, commit);
    const plainIds = await readOwnPlainIds(open, filtered, head?.tree, tree);
    return { commit, staged, ignored, nestedHeads, secrets: [...stored.secrets], plainIds, time, outer };
  });
}

/** The start's `plainIds`. `filtered` are the files of `tree` that were given to a filter, and `base` is HEAD's tree. */
async function readOwnPlainIds(
  clone: OpenClone,
  filtered: Entries,
  base: string | undefined,
  tree: string,
): Promise<string[]> {
  const changes = filtered.size > 0 ? await diffTrees(clone.git, base ?? emptyTree(clone), tree) : undefined;
  const untracked = [...filtered.keys()].filter((path) => changes?.get(path)?.before === NO_FILE);
  const ids: (string | undefined)[] = [];
  for (const path of [...clone.included.map(toRaw), ...untracked]) ids.push(await plainIdAt(clone, path));
  return ids.filter((id) => id !== undefined);
}

/** Git would write its objects and the start's ref through a link in these folders. */
function refuseLinks(gitDir: string): void {
  const files = ['objects', 'refs', 'logs'].flatMap((name) => [...walkFiles(join(gitDir, name))]);
  const link = files.find((file) => statsOf(file)?.isSymbolicLink());
  if (link !== undefined) throw damagedClone(link);
}
