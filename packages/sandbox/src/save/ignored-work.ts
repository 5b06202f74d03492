// An ignored file is on no branch. It counts as work if it was written after the clone's start. Its change time tells
// that, since a process cannot set it back.
import { join, relative } from 'node:path';
import { withVariables, type Git } from '../git/git.ts';
import { listIgnored } from '../git/list-files.ts';
import { statsOf } from '../paths.ts';
import { fileAt, statsAt, statsInTree, toRaw, withFoldersAbove } from '../raw-paths.ts';
import { walkFiles } from '../walk-files.ts';
import { isRebuilt } from '../workspace/tool-folders.ts';
import type { PrivateClone } from '../workspace/workspace.ts';
import { withClone, type OpenClone, type WorkOptions } from './open-clone.ts';
import { notesTimeOf } from './start-notes.ts';
import type { Start } from './start.ts';

/** Those of the ignored files and of `more` that were written since the start, outside folders that tools rebuild. */
export async function findIgnoredWork(
  clone: OpenClone,
  start: Start,
  more: string[] = [],
): Promise<string[]> {
  const { git } = clone;
  const { files } = walkIgnored(git, await listIgnored(git, 'latin1'));
  const isNew = newFileTest(clone, start);
  return [...new Set([...files, ...more.filter((path) => statsInTree(git, path))])].filter(isNew).sort();
}

/** The folders that tools rebuild among `paths` and below them, and all other files there. */
export function walkIgnored(git: Git, paths: string[]): { files: string[]; rebuilt: Set<string> } {
  const rebuilt = new Set<string>();
  const skip = (path: string): boolean => {
    if (statsOf(path)?.isDirectory() && isRebuilt(path, { ignored: true })) rebuilt.add(path);
    return rebuilt.has(path);
  };
  const files = paths.flatMap((path) =>
    statsOf(fileAt(git, path))?.isDirectory()
      ? [...walkFiles(fileAt(git, path), skip)].map((file) => toRaw(relative(git.cwd, file)))
      : path,
  );
  return { files, rebuilt };
}

/**
 * Tells which paths stay off the branch even if an agent adds them: what `.worktreeinclude` brought, and what was
 * ignored at the start and has not been written since.
 */
export function withheldTest(clone: OpenClone, start: Start): (path: string) => boolean {
  const included = new Set(clone.included.map(toRaw));
  const ignored = new Set([start, ...(start.outer ?? [])].flatMap((one) => one.ignored ?? []));
  const isNew = newFileTest(clone, start);
  const isNewOrGone = (path: string): boolean => !statsInTree(clone.git, path) || isNew(path);
  return (path) => {
    if (included.size + ignored.size === 0) return false;
    const places = withFoldersAbove(path);
    if (places.some((place) => included.has(place))) return true;
    return places.some((place) => ignored.has(place)) && !isNewOrGone(path);
  };
}

/** A file that cannot be looked at counts as new. */
function newFileTest({ git, gitDir }: OpenClone, start: Start): (path: string) => boolean {
  const since = start.time ?? notesTimeOf(gitDir, start.commit);
  const leftovers = new Map(start.leftovers);
  return (path) => {
    const time = statsInTree(git, path)?.ctimeMs ?? Infinity;
    return time >= since && time !== leftovers.get(path);
  };
}

/** The ignored files that count as work now, each with its change time. */
export function stampIgnoredWork(
  clone: PrivateClone,
  options: WorkOptions & { start: Start },
): Promise<Map<string, number>> {
  return withClone(clone, options, async (open) => {
    // Listing only reads the index, so the clone's own will do.
    const git = withVariables(open.git, { GIT_INDEX_FILE: join(open.gitDir, 'index') });
    const paths = await findIgnoredWork({ ...open, git }, options.start);
    return new Map(paths.map((path) => [path, statsAt(open.git.cwd, path)?.ctimeMs ?? 0]));
  });
}

/** Notes the files that a command added between two calls of `stampIgnoredWork`, so they do not count as work. */
export function withLeftovers(start: Start, before: Map<string, number>, after: Map<string, number>): Start {
  const added = [...after].filter(([path]) => !before.has(path));
  return { ...start, leftovers: [...new Map([...(start.leftovers ?? []), ...added])] };
}
