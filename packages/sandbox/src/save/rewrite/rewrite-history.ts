import { memoize } from '@farero/base';
import { askGit, gitLines, runGit, type Git } from '../../git/git.ts';
import { changesIn, idOf, listTree, NO_FILE, RAW_DIFF, type Changes, type Entries } from '../../git/trees.ts';
import { readPlainIds } from '../filters/plain-ids.ts';
import type { StoredForm } from '../filters/stored-form.ts';
import { withheldTest } from '../ignored-work.ts';
import { isNestedHead } from '../nested-heads.ts';
import type { OpenClone } from '../open-clone.ts';
import type { CloneFiles } from '../read-files.ts';
import type { Start } from '../start.ts';
import { copyCommits } from './copy-commits.ts';
import { mergeEntries } from './merge-files.ts';
import { findRenamed } from './renames.ts';
import {
  isCopyOfUntracked,
  readStartChanges,
  withoutUncommitted,
  type StartChanges,
} from './separate-work.ts';

interface NewCommit {
  id: string;
  parents: string[];
  /** Against each parent, or against nothing. */
  diffs: Changes[];
}

/** For each commit that has to change, how its new tree differs from the original. */
type Edits = Map<string, Entries>;

export interface RewriteOptions {
  start: Start;
  /** The commits to rewrite, with their history. */
  tips: string[];
  /** The person's commits, where rewriting stops. */
  known: string[];
  /** Takes a file as it is if the agents' change cannot be separated. */
  keepsMixed?: boolean;
  /** Files that no commit may delete. */
  undeleted?: string[];
}

export interface Rewritten {
  /** The new id of each commit that had to change. */
  ids: Map<string, string>;
  /** By path, the entries in which the agents' change could not be separated. */
  mixed: Map<string, Set<string>>;
}

/** Makes the agents' commits hold only their own changes, in stored form. A commit that already does keeps its id. */
export async function rewriteHistory(
  clone: OpenClone,
  cloneFiles: CloneFiles,
  { start, tips, known, keepsMixed, undeleted = [] }: RewriteOptions,
): Promise<Rewritten> {
  const { git } = clone;
  const { tree, stored } = cloneFiles;
  const commits = await readNewCommits(git, tips, known);
  const written = commits.flatMap(({ diffs }) =>
    [...(diffs[0] ?? [])].map(([path, { after }]): [string, string] => [path, after]),
  );
  await stored.loadFilters(written.map(([path]) => path));
  const starts = new Map<StartChanges, Set<string>>();
  for (const changes of await readStartChanges(clone, start, tree)) {
    const since = await listCommits(git, tips, [...known, ...(changes.base ? [changes.base] : [])]);
    starts.set(changes, new Set(since.map(([id = '']) => id)));
  }
  const hasUntracked = [...starts.keys()].some(({ untracked }) => untracked.size > 0);
  const plainIds = await readPlainIds(clone, cloneFiles, hasUntracked ? written : []);
  const isWithheld = withheldTest(clone, start);
  const mixed: Rewritten['mixed'] = new Map();

  /** By path, the untracked file that a commit has put there. */
  const movedIn: Entries = new Map();
  const isUntracked = async (path: string, entry: string, atStart: StartChanges): Promise<boolean> => {
    const id = idOf(entry);
    if (await isCopyOfUntracked(atStart, [id, plainIds.get(id) ?? id])) movedIn.set(path, entry);
    const moved = movedIn.get(path);
    if (moved === undefined) return false;
    return moved === entry || (await findRenamed(clone, [moved], [entry])).length > 0;
  };

  /** Undefined if the commit must leave the file as its parents have it. */
  const convert = async (commit: string, path: string, original: string): Promise<string | undefined> => {
    if (isWithheld(path) || isNestedHead(start, path, original)) return undefined;
    if (original === NO_FILE && undeleted.includes(path)) return undefined;
    let entry = original;
    for (const [atStart, since] of starts) {
      if (!since.has(commit)) continue;
      const uncommitted = atStart.files.get(path);
      const own = uncommitted ? await withoutUncommitted(clone, stored, { path, entry }, uncommitted) : entry;
      // Only the person had this file, so it stays out. A parent may still have one of that name from a merge.
      if (own === NO_FILE && entry !== NO_FILE) return undefined;
      if (own === undefined || (own !== NO_FILE && (await isUntracked(path, own, atStart)))) {
        memoize(mixed, path, () => new Set<string>()).add(original);
        if (!keepsMixed) return undefined;
      }
      entry = own ?? entry;
    }
    return stored.storeEntry(path, entry);
  };

  const edits: Edits = new Map();
  for (const commit of commits) {
    const { id, parents, diffs } = commit;
    const own: Entries = new Map(edits.get(parents[0] ?? ''));
    const inherit = parentMerger(clone, stored, commit, edits);
    // In a merge, a file that was edited in the first parent must be weighed against the other parents' too.
    const contested = parents.length > 1 ? [...own.keys()] : [];
    const unchanged = contested.length > 0 ? await listTree(git, id) : undefined;
    for (const path of new Set([...(diffs[0]?.keys() ?? []), ...contested])) {
      const after = diffs[0]?.get(path)?.after ?? unchanged?.get(path) ?? NO_FILE;
      const sources = parents.filter((_, at) => !diffs[at]?.has(path));
      let entry: string | undefined;
      if (sources.length === 0) entry = await convert(id, path, after);
      else if (sources.some((parent) => !edits.get(parent)?.has(path))) entry = after;
      own.set(path, entry ?? (await inherit(path, after)));
      if (own.get(path) === after) own.delete(path);
    }
    if (own.size > 0 || parents.some((parent) => edits.has(parent))) edits.set(id, own);
  }
  return { ids: await copyCommits(clone, edits), mixed };
}

/**
 * Gives a file as the rewritten parents of a commit have it. `entry` is what the original commit has. The parents of a
 * merge are merged again, and on a conflict the side that was merged in holds, so that its work is not taken back.
 */
function parentMerger(
  clone: OpenClone,
  stored: StoredForm,
  { parents, diffs }: NewCommit,
  edits: Edits,
): (path: string, entry: string) => Promise<string> {
  let baseFiles: Promise<Entries> | undefined;
  const readBase = async (): Promise<Entries> => {
    const base = await askGit(clone.git, ['merge-base', '--octopus', ...parents]);
    return new Map(base ? [...(await listTree(clone.git, base)), ...(edits.get(base) ?? [])] : []);
  };
  return async (path, entry) => {
    const sides = diffs.map(
      (diff, at) => edits.get(parents[at] ?? '')?.get(path) ?? diff.get(path)?.before ?? entry,
    );
    let ours = sides[0] ?? NO_FILE;
    for (const theirs of sides.slice(1)) {
      if (theirs === ours) continue;
      const base = (await (baseFiles ??= readBase())).get(path) ?? NO_FILE;
      await stored.loadFilters([path]);
      ours = (await mergeEntries(clone, stored, path, { base, ours, theirs })) ?? theirs;
    }
    return ours;
  };
}

/** Each commit with its parents, oldest first. */
async function listCommits(git: Git, tips: string[], known: string[]): Promise<string[][]> {
  const lines = [...tips, ...known.map((id) => `^${id}`)];
  const args = ['rev-list', '--topo-order', '--reverse', '--parents', '--ignore-missing', '--stdin'];
  return (await gitLines(git, args, { lines })).map((line) => line.split(' '));
}

async function readNewCommits(git: Git, tips: string[], known: string[]): Promise<NewCommit[]> {
  const commits = (await listCommits(git, tips, known)).map(([id = '', ...parents]): NewCommit => ({
    id,
    parents,
    diffs: [],
  }));
  // Each line names its parent, since diff-tree would reuse the last parent for a bare commit.
  const pairs = commits.flatMap((commit) =>
    (commit.parents.length > 0 ? commit.parents : ['']).map((parent) => ({ commit, parent })),
  );
  if (pairs.length === 0) return [];
  const lines = pairs.map(({ commit, parent }) => `${commit.id} ${parent}`.trim());
  const args = ['diff-tree', '--stdin', '--always', '--root', ...RAW_DIFF];
  const records = (await runGit(git, args, { lines, encoding: 'latin1' })).split('\0');
  let end = 0;
  for (const { commit } of pairs) {
    const first = ++end;
    while (records[end]?.startsWith(':')) end += 2;
    commit.diffs.push(changesIn(records.slice(first, end)));
  }
  return commits;
}
