import { isUtf8 } from 'node:buffer';
import { gitErrorOf, rawIo, recordsOf, runGit, runRaw, tryGit, type Git } from './git.ts';

export interface IndexEntry {
  /** Relative to the folder that git ran in. */
  path: string;
  /** The id of its staged content. */
  id: string;
  mode: string;
  isSubmodule: boolean;
  /** False if git was told not to look at the file, or it has a conflict: then `id` says nothing about it. */
  isWatched: boolean;
}

/** `untracked` and `modified` are empty unless they were asked for. */
export interface Listing {
  index: IndexEntry[];
  /** Neither tracked nor ignored. A nested repository is listed as its folder. */
  untracked: string[];
  /** Tracked, and not as the index has them. To tell, git may read them: turn filters off. */
  modified: Set<string>;
}

const FLAGS = { untracked: ['--others', '--exclude-standard'], modified: ['--modified'] };
type Part = keyof typeof FLAGS;

/** The mode that git gives a submodule's commit. */
export const SUBMODULE = '160000';

/** Git never stages such a path, but lists it from an index that something else has written. */
const LEAVES_WORK_TREE = /(^|\/)(\.{0,2}|\.git)(\/|$)/i;

export function listFiles(git: Git, ...more: Part[]): Promise<Listing> {
  return readListing(git, more, 'utf8');
}

/** As `listFiles`, with raw paths. */
export function listRawFiles(git: Git, ...more: Part[]): Promise<Listing> {
  return readListing(git, more, 'latin1');
}

async function readListing(git: Git, more: Part[], encoding: BufferEncoding): Promise<Listing> {
  const args = ['ls-files', '-z', '-v', '--stage', ...more.flatMap((part) => FLAGS[part])];
  const listing: Listing = { index: [], untracked: [], modified: new Set() };
  for (const record of recordsOf(await runGit(git, args, { encoding }))) {
    if (record.startsWith('? ')) {
      listing.untracked.push(record.slice(2).replace(/\/$/, ''));
      continue;
    }
    const tab = record.indexOf('\t');
    const [tag, mode = '', id = ''] = record.slice(0, tab).split(' ');
    const path = record.slice(tab + 1);
    if (tag === 'C' || tag === 'c') listing.modified.add(path);
    else if (!LEAVES_WORK_TREE.test(path))
      listing.index.push({ path, id, mode, isSubmodule: mode === SUBMODULE, isWatched: tag === 'H' });
  }
  return listing;
}

/** The raw paths of the tracked and untracked files whose names are not UTF-8. */
export async function listRawNames(git: Git): Promise<string[]> {
  const names = await runRaw(git, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  return [...new Set(names)].filter((name) => !isUtf8(Buffer.from(name, 'latin1')));
}

/** The ignored files and outermost ignored folders, from the top of the work tree. `latin1` gives raw paths. */
export function listIgnored(git: Git, encoding?: 'latin1'): Promise<string[]> {
  return listOthers(git, ['--ignored', '--exclude-standard'], encoding);
}

/** The untracked files and outermost untracked folders that `flags` of `git ls-files` choose. */
export async function listOthers(git: Git, flags: string[], encoding?: 'latin1'): Promise<string[]> {
  const paths = recordsOf(
    await runGit(git, ['ls-files', '-z', '--others', '--directory', ...flags], { encoding }),
  );
  return paths.map((path) => path.replace(/\/$/, ''));
}

/** Parses no other entry of the index, since there may be very many. */
export async function listSubmodules(git: Git): Promise<Pick<IndexEntry, 'path' | 'isWatched'>[]> {
  const listing = await runGit(git, ['ls-files', '-z', '-v', '--stage']);
  return [...`\0${listing}`.matchAll(new RegExp(`\0(.) ${SUBMODULE} [^\t]*\t([^\0]*)`, 'g'))]
    .map(([, tag, path = '']) => ({ path, isWatched: tag === 'H' }))
    .filter(({ path }) => !LEAVES_WORK_TREE.test(path));
}

/** Those of the raw `paths` that the ignore rules match, tracked or not. With a `problem`, there may be more. */
export async function checkIgnore(
  git: Git,
  paths: string[],
): Promise<{ ignored: string[]; problem?: string }> {
  // The dot keeps a name that begins with a colon from being read as a pattern.
  const io = rawIo(paths.map((path) => `./${path}`));
  const result = await tryGit(git, ['check-ignore', '--no-index', '-z', '--stdin'], io);
  const ignored = recordsOf(result.stdout).map((path) => path.slice('./'.length));
  // Exit code 1 means that none is ignored.
  return { ignored, problem: result.code === 0 || result.code === 1 ? undefined : gitErrorOf(result) };
}
