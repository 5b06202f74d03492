import type { Stats } from 'node:fs';
import { groupBy } from '@farero/base';
import type { Git } from '../../git/git.ts';
import { childrenOf, isInside, parentOf, statsAt, toText, walk } from '../../raw-paths.ts';
import { isRebuilt } from '../../workspace/tool-folders.ts';
import type { Size } from '../../walk-files.ts';
import { kindOf } from '../entries.ts';
import { ignoredAmong } from '../ignored-paths.ts';
import { isInScope, type Scope } from './scope.ts';

export const MAX_FILE_BYTES = 256 * 1024 * 1024;
/** A folder with more untracked files than this is a store of data, which is kept whole or not at all. */
const MAX_UNGROUPED = 100;
const MAX_KEPT: Size = { files: 50_000, bytes: 1024 * 1024 * 1024 };

/** The files of which git has no copy. */
export interface LooseFiles {
  /** To be copied, with their folders. */
  taken: Map<string, Stats>;
  rebuilt: string[];
  /** Too large to copy, or unreadable. */
  unkept: string[];
}

export interface LooseOptions {
  git: Git;
  repositories: { prefix: string }[];
  /** Files that get room before any other. */
  first?: Iterable<string>;
  canRead: (path: string, stats: Stats) => boolean;
}

interface Part extends LooseFiles {
  path: string;
  size: Size;
}

/** Chooses what to copy of `paths` and all below them. The smallest go first, and each goes whole or not at all. */
export async function chooseLooseFiles(
  scope: Scope,
  paths: Iterable<string>,
  options: LooseOptions,
): Promise<LooseFiles> {
  const chosen: LooseFiles = { taken: new Map(), rebuilt: [], unkept: [] };
  const outermost = [...paths].flatMap((path) => splitUpToScope(scope, path, chosen.taken));
  const ambiguous = outermost.filter((path) => {
    const folder = `${scope.top}/${toText(path)}`;
    return isRebuilt(folder, { ignored: true }) && !isRebuilt(folder, { ignored: false });
  });
  // Git is asked only about the outermost: a project inside an ignored folder may have its sources in `lib`.
  const ignored = await ignoredAmong(options.git, options.repositories, ambiguous, 'not-ignored');
  const smallestFirst = (groups: Iterable<[string, string[]]>): Part[] =>
    Array.from(groups, (group) => measurePart(scope, group, ignored, options)).sort(
      (one, other) => shareOf(one.size) - shareOf(other.size),
    );
  const first = Array.from(options.first ?? [], alone);

  let used: Size = { files: 0, bytes: 0 };
  for (const part of [...smallestFirst(first), ...smallestFirst(inGroups(scope, outermost))]) {
    const total = { files: used.files + part.size.files, bytes: used.bytes + part.size.bytes };
    // What is not kept is made read-only, which a link cannot be. So a link is always kept.
    if (shareOf(total) > 1 && !part.taken.get(part.path)?.isSymbolicLink()) {
      chosen.unkept.push(part.path);
      continue;
    }
    used = total;
    for (const [path, stats] of part.taken) chosen.taken.set(path, stats);
    for (const path of part.rebuilt) chosen.rebuilt.push(path);
    for (const path of part.unkept) chosen.unkept.push(path);
  }
  return chosen;
}

/** Splits a folder that holds the working folder into its parts, so one large part does not make all read-only. */
function splitUpToScope(scope: Scope, path: string, taken: Map<string, Stats>): string[] {
  const stats = isInScope(scope, path) && isInside(path, scope.folder) && statsAt(scope.top, path);
  if (!stats) return isInScope(scope, path) ? [path] : [];
  taken.set(path, stats);
  return childrenOf(scope.top, path).flatMap((child) => splitUpToScope(scope, child, taken));
}

function alone(path: string): [string, string[]] {
  return [path, [path]];
}

/** Each group is kept whole. If it is too large, the path that names it is made read-only. */
function inGroups(scope: Scope, paths: string[]): [name: string, paths: string[]][] {
  return [...groupBy(paths, parentOf)].flatMap((group) => {
    const [folder, siblings] = group;
    return siblings.length > MAX_UNGROUPED && !isInside(folder, scope.folder) ? [group] : siblings.map(alone);
  });
}

/** Stops looking once the part is over the limit by itself. */
function measurePart(
  scope: Scope,
  [name, starts]: [string, string[]],
  ignored: Set<string>,
  { canRead }: LooseOptions,
): Part {
  const part: Part = { path: name, size: { files: 0, bytes: 0 }, taken: new Map(), rebuilt: [], unkept: [] };
  const takes = (path: string, stats: Stats): boolean => {
    if (!isInScope(scope, path) || kindOf(stats) === 'other') return false;
    const isOfTool =
      stats.isDirectory() && isRebuilt(`${scope.top}/${toText(path)}`, { ignored: ignored.has(path) });
    if (isOfTool) part.rebuilt.push(path);
    else if (stats.size > MAX_FILE_BYTES || !canRead(path, stats)) part.unkept.push(path);
    else return true;
    return false;
  };
  for (const start of starts) {
    for (const [path, stats] of walk(scope.top, start, takes)) {
      part.taken.set(path, stats);
      if (stats.isDirectory()) continue;
      part.size.files += 1;
      part.size.bytes += stats.size;
      if (shareOf(part.size) > 1) return part;
    }
  }
  return part;
}

function shareOf({ files, bytes }: Size): number {
  return Math.max(files / MAX_KEPT.files, bytes / MAX_KEPT.bytes);
}
