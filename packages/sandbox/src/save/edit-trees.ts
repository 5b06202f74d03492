// `git fast-import` reads and writes only the folders that an edit touches, and takes any number of edits. An index
// would have to be filled with every file of the tree for each.
import { gitLines, type Git } from '../git/git.ts';
import { NO_FILE, type Entries } from '../git/trees.ts';
import { quotePath } from '../raw-paths.ts';

export interface TreeEdit {
  tree: string;
  entries: Entries;
}

/** It is reset at the end, so git never writes it. */
const BRANCH = 'refs/farero/edit';
const SETTINGS: [string, string][] = Object.entries({
  'core.ignoreCase': 'false',
  // The new trees are temporary, and may stay in one pack.
  'core.fsync': 'none',
  'fastimport.unpackLimit': '0',
});

export async function editTree(git: Git, tree: string, entries: Entries): Promise<string> {
  return (await editTrees(git, [{ tree, entries }]))[0] ?? tree;
}

/** Gives the id of each edited tree. A file replaces a folder that is in its way, and the reverse. */
export async function editTrees(git: Git, edits: TreeEdit[]): Promise<string[]> {
  if (edits.every(({ entries }) => entries.size === 0)) return edits.map(({ tree }) => tree);
  const removals = await findRemovals(git, edits);
  const answers = await runInTrees(git, edits, ({ entries }, at) => [
    ...(removals[at] ?? []).map((path) => `D ${quotePath(path)}`),
    ...[...entries].flatMap(([path, entry]) => (entry === NO_FILE ? [] : `M ${entry} ${quotePath(path)}`)),
    'ls ""',
  ]);
  return answers.map((answer) => answer.split(/[ \t]/)[2] ?? '');
}

/** For each edit, the paths to remove. `NO_FILE` holds already where there is a folder, which git would remove whole. */
async function findRemovals(git: Git, edits: TreeEdit[]): Promise<string[][]> {
  const paths = edits.map(({ entries }) =>
    [...entries.keys()].filter((path) => entries.get(path) === NO_FILE),
  );
  if (paths.flat().length === 0) return paths;
  const answers = await runInTrees(git, edits, (_, at) =>
    (paths[at] ?? []).map((path) => `ls ${quotePath(path)}`),
  );
  let next = 0;
  return paths.map((own) => own.filter(() => !answers[next++]?.startsWith('040000')));
}

/** Runs commands of `git fast-import` in the tree of each edit. It prints a line for each `ls`. */
function runInTrees(
  git: Git,
  edits: TreeEdit[],
  commandsFor: (edit: TreeEdit, at: number) => string[],
): Promise<string[]> {
  const lines = edits.flatMap((edit, at) => [
    ...[`commit ${BRANCH}`, 'committer farero <farero@localhost> 0 +0000', 'data 0'],
    `M 040000 ${edit.tree} ""`,
    ...commandsFor(edit, at),
    '',
  ]);
  const settings = [...(git.settings ?? []), ...SETTINGS];
  return gitLines({ ...git, settings }, ['fast-import', '--quiet', '--depth=0'], {
    lines: [...lines, `reset ${BRANCH}`],
  });
}
