import { runGit, type Git } from '../git/git.ts';
import { withholdingIn } from './ignored-work.ts';
import type { OpenClone } from './open-clone.ts';
import type { CloneFiles } from './read-files.ts';
import { readStartChanges, withoutUncommitted, type StartChanges } from './separate-work.ts';
import type { Start } from './start.ts';
import { changesIn, editTree, RAW_DIFF, type Changes, type Entries } from './trees.ts';

interface NewCommit {
  id: string;
  parents: string[];
  /** Against each parent, or against nothing. */
  diffs: Changes[];
}

export interface RewriteOptions {
  start: Start;
  /** The commits to rewrite, with their history. */
  tips: string[];
  /** The person's commits, where rewriting stops. */
  known: string[];
  /** Takes a file as it is if the agents' change cannot be separated. */
  keepsMixed?: boolean;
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
  { tree, stored }: CloneFiles,
  { start, tips, known, keepsMixed }: RewriteOptions,
): Promise<Rewritten> {
  const { git } = clone;
  const commits = await readNewCommits(git, tips, known);
  await stored.learn(commits.flatMap(({ diffs }) => [...(diffs[0]?.keys() ?? [])]));
  const starts = new Map<StartChanges, Set<string>>();
  for (const changes of await readStartChanges(clone, start, tree)) {
    const since = await listCommits(git, tips, [...known, ...(changes.base ? [changes.base] : [])]);
    starts.set(changes, new Set(since.map(([id = '']) => id)));
  }
  const isWithheld = withholdingIn(clone, start);
  const result: Rewritten = { ids: new Map(), mixed: new Map() };

  /** Undefined if the commit must leave the file as its parent has it. */
  const convert = async (commit: string, path: string, original: string): Promise<string | undefined> => {
    if (isWithheld(path)) return undefined;
    let entry = original;
    for (const [{ files }, since] of starts) {
      const uncommitted = since.has(commit) ? files.get(path) : undefined;
      if (uncommitted === undefined) continue;
      const own = await withoutUncommitted(clone, stored, { path, entry }, uncommitted);
      if (own === undefined)
        result.mixed.set(path, (result.mixed.get(path) ?? new Set<string>()).add(original));
      entry = own ?? (keepsMixed ? entry : uncommitted.before);
    }
    return stored.storeEntry(path, entry);
  };

  /** How each new tree differs from its original. */
  const edits = new Map<string | undefined, Entries>();
  for (const { id, parents, diffs } of commits) {
    const own: Entries = new Map(edits.get(parents[0]));
    for (const [path, { before, after }] of diffs[0] ?? []) {
      const merged = parents.find((_, at) => !diffs[at]?.has(path));
      const entry = merged ? (edits.get(merged)?.get(path) ?? after) : await convert(id, path, after);
      own.set(path, entry ?? own.get(path) ?? before);
      if (own.get(path) === after) own.delete(path);
    }
    edits.set(id, own);
    if (own.size > 0 || parents.some((parent) => result.ids.has(parent)))
      result.ids.set(id, await copyCommit(clone, id, own, result.ids));
  }
  return result;
}

/** Each commit with its parents, oldest first. */
async function listCommits(git: Git, tips: string[], known: string[]): Promise<string[][]> {
  const input = [...tips, ...known.map((id) => `^${id}`)].map((line) => `${line}\n`).join('');
  const args = ['rev-list', '--topo-order', '--reverse', '--parents', '--ignore-missing', '--stdin'];
  const lines = (await runGit(git, args, { input })).split('\n').filter(Boolean);
  return lines.map((line) => line.split(' '));
}

async function readNewCommits(git: Git, tips: string[], known: string[]): Promise<NewCommit[]> {
  const commits = (await listCommits(git, tips, known)).map(([id = '', ...parents]): NewCommit => ({
    id,
    parents,
    diffs: [],
  }));
  // Git remembers the parent that a line gives, so each line names its own.
  const pairs = commits.flatMap((commit) =>
    (commit.parents.length > 0 ? commit.parents : ['']).map((parent) => ({ commit, parent })),
  );
  if (pairs.length === 0) return [];
  const input = pairs.map(({ commit, parent }) => `${`${commit.id} ${parent}`.trim()}\n`).join('');
  const args = ['diff-tree', '--stdin', '--always', '--root', ...RAW_DIFF];
  const records = (await runGit(git, args, { input, encoding: 'latin1' })).split('\0');
  let end = 0;
  for (const { commit } of pairs) {
    const first = ++end;
    while (records[end]?.startsWith(':')) end += 2;
    commit.diffs.push(changesIn(records.slice(first, end)));
  }
  return commits;
}

/** Keeps the author, the dates and the message. A signature would no longer hold. */
async function copyCommit(
  clone: OpenClone,
  id: string,
  edits: Entries,
  ids: Map<string, string>,
): Promise<string> {
  const text = await runGit(clone.git, ['cat-file', 'commit', id], { encoding: 'latin1' });
  const [headers = '', ...message] = text.split('\n\n');
  const tree = await editTree(clone, /^tree (\w+)/.exec(headers)?.[1] ?? '', edits);
  const rewritten = headers
    .replace(/^tree \w+/, `tree ${tree}`)
    .replace(/^parent (\w+)$/gm, (_, parent: string) => `parent ${ids.get(parent) ?? parent}`)
    .replace(/\n(gpgsig|gpgsig-sha256|mergetag) [^\n]*(\n [^\n]*)*/g, '');
  const input = Buffer.from([rewritten, ...message].join('\n\n'), 'latin1');
  return (await runGit(clone.git, ['hash-object', '-w', '-t', 'commit', '--stdin'], { input })).trim();
}
