import { createHash } from 'node:crypto';
import { runGit, runRaw, type Git } from './git.ts';
import { SUBMODULE } from './list-files.ts';

/** By path, each as "MODE ID", or `NO_FILE`. */
export type Entries = Map<string, string>;

export const NO_FILE = '';

export interface Change {
  before: string;
  after: string;
}

export type Changes = Map<string, Change>;

export const RAW_DIFF = ['-r', '-z', '--raw', '--no-abbrev', '--ignore-submodules=none'];

export function idOf(entry: string): string {
  return entry.slice(7);
}

export function modeOf(entry: string): string {
  return entry.slice(0, 6);
}

/** Neither a link nor a submodule. */
export function isRegular(entry: string): boolean {
  return entry.startsWith('100');
}

export function isSubmodule(entry: string): boolean {
  return entry.startsWith(SUBMODULE);
}

export function emptyTree({ format }: { format: string }): string {
  return createHash(format).update('tree 0\0').digest('hex');
}

export async function diffTrees(
  git: Git,
  before: string,
  after: string,
  pathspecs: string[] = [],
): Promise<Changes> {
  if (before === after) return new Map();
  return changesIn(await runRaw(git, ['diff-tree', ...RAW_DIFF, before, after, '--', ...pathspecs]));
}

/** Reads git's raw format, where each path follows a record with its modes and ids. */
export function changesIn(records: string[]): Changes {
  const entry = (mode = '', id = ''): string => (mode === '000000' ? NO_FILE : `${mode} ${id}`);
  const changes: Changes = new Map();
  for (let at = 0; at < records.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = (records[at] ?? '').slice(1).split(' ');
    changes.set(records[at + 1] ?? '', { before: entry(oldMode, oldId), after: entry(newMode, newId) });
  }
  return changes;
}

export async function listTree(git: Git, tree: string): Promise<Entries> {
  const records = await runRaw(git, ['ls-tree', '-r', '-z', '--full-tree', tree]);
  return new Map(
    records.map((record) => {
      const [, mode = '', id = '', path = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(record) ?? [];
      return [path, `${mode} ${id}`];
    }),
  );
}

/** `tag` is the letter of `ls-files -v`. A path in conflict is listed once for each side. */
export async function listIndex(git: Git): Promise<{ tag: string; entry: string; path: string }[]> {
  return (await runRaw(git, ['ls-files', '-z', '-v', '--stage'])).map((record) => {
    // As in "H 100644 ID 0\tPATH".
    const tab = record.indexOf('\t');
    return { tag: record.charAt(0), entry: record.slice(2, tab - 2), path: record.slice(tab + 1) };
  });
}

/** The size of each blob that exists. */
export async function sizesOf(git: Git, ids: string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const output = await runGit(git, ['cat-file', '--batch-check'], { lines: ids });
  return new Map([...output.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = '', size]) => [id, Number(size)]));
}
