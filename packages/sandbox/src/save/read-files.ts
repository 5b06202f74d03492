import { gitValue, runRaw } from '../git/git.ts';
import { changesIn, NO_FILE, RAW_DIFF, type Change, type Entries } from '../git/trees.ts';
import { statsInTree } from '../raw-paths.ts';
import { settleFiltered } from './filters/filtered-files.ts';
import { StoredForm, type StoreOptions } from './filters/stored-form.ts';
import { withheldTest } from './ignored-work.ts';
import type { OpenClone } from './open-clone.ts';
import { notesOf, readNotes, type Note } from './start-notes.ts';
import { readWorkTree, writeTree, type WorkTree } from './work-tree.ts';

export interface CloneFiles {
  /** The files as git stores them. One that is withheld, or whose filter cannot run, is as it was at the start. */
  tree: string;
  workTree: WorkTree;
  notes: Note[];
  stored: StoredForm;
  /** The entries of the files that were given to a filter. */
  filtered: Entries;
  /** Files that git would add, but that stay off the branch. */
  withheld: string[];
  /** The tree of the index. Set only when the start is being marked. */
  indexTree?: string;
}

/** Without `start`, it reads the files that are to become the start. */
export async function readFiles(clone: OpenClone, options: StoreOptions): Promise<CloneFiles> {
  const { git, gitDir } = clone;
  const { start } = options;
  const notes = start ? await readNotes(gitDir, start.commit) : [];
  const work = await readWorkTree(clone, notesOf(notes, 'untracked'));
  const indexTree = start ? undefined : await gitValue(git, ['write-tree']);
  await settleFiltered(git, work, notes);
  const staged = start
    ? changesIn(await runRaw(git, ['diff-index', '--cached', ...RAW_DIFF, start.commit, '--']))
    : new Map<string, Change>();
  const entryAtStart = (path: string): string => staged.get(path)?.before ?? work.index.get(path) ?? NO_FILE;

  const added = [...staged].filter(([, { after }]) => after !== NO_FILE).map(([path]) => path);
  const paths = [...new Set([...work.changed, ...added])].filter((path) => !work.settled.has(path));
  const withheld = paths.filter(withheldTest(clone, start ?? { commit: '', time: 0 }));
  for (const path of withheld) work.settled.set(path, entryAtStart(path));

  const stored = await StoredForm.open(clone, options);
  await stored.loadFilters(paths);
  const toFilter = paths.filter(
    (path) => stored.filterOf(path) && !work.settled.has(path) && statsInTree(git, path)?.isFile(),
  );
  const entries = await stored.storeFiles(toFilter, work.index);
  const filtered = new Map(toFilter.map((path) => [path, entries.get(path) ?? entryAtStart(path)]));
  for (const [path, entry] of filtered) work.settled.set(path, entry);
  const isAsIndexed = work.changed.size + work.settled.size === 0;
  const tree = (isAsIndexed ? indexTree : undefined) ?? (await writeTree(clone, work));
  return { tree, workTree: work, notes, stored, filtered, withheld, indexTree };
}
