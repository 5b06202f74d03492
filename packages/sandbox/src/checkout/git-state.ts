// With no sandbox, a writer can also stage, commit and switch branches.
import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { chmod, copyFile, link, rename, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, FareroError, own } from '@farero/base';
import { gitFoldersOf } from '../git/git-folders.ts';
import { askGit, currentBranch, resolveRef, runGit, type Git } from '../git/git.ts';
import { statsOf } from '../paths.ts';
import type { Blobs, CheckoutStore } from './blobs.ts';
import { PERMISSIONS } from './entries.ts';

export interface Position {
  /** Absent if HEAD is detached. */
  branch?: string;
  /** Absent before the first commit. */
  commit?: string;
}

export interface GitState extends Position {
  /** The commit of each local branch. */
  tips: Record<string, string>;
  /** When HEAD or its branch last moved. */
  movedMs: number;
  /** The index file. Git uses its time to decide which entries may be stale. */
  index?: { digest: string; mode: number; modifiedMs: number };
  /** A digest of what is staged, which a mere `git status` does not change. */
  staged: string;
}

export interface GitChange {
  before: GitState;
  after: GitState;
}

export async function readPosition(git: Git): Promise<Position> {
  if (gitFoldersOf(git.cwd) === undefined) return {};
  const [branch, commit] = await Promise.all([currentBranch(git), resolveRef(git, 'HEAD')]);
  return { branch, commit };
}

/** Undefined if the folder has no repository of its own. */
export async function readGitState({ git, blobs }: CheckoutStore): Promise<GitState | undefined> {
  const gitDir = gitFoldersOf(git.cwd)?.own;
  if (gitDir === undefined || !statsOf(join(gitDir, 'HEAD'))) return undefined;
  const stats = statsOf(join(gitDir, 'index'));
  const [head, refs = '', entries, digest] = await Promise.all([
    readPosition(git),
    askGit(git, ['for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads']),
    askGit(git, ['ls-files', '-v', '--stage']),
    stats?.isFile() ? blobs.addFile(join(gitDir, 'index')) : undefined,
  ]);
  const staged = createHash('sha256')
    .update(entries ?? '')
    .digest('hex');
  const movedMs = Math.max(...['HEAD', 'logs/HEAD'].map((name) => statsOf(join(gitDir, name))?.ctimeMs ?? 0));
  return {
    ...head,
    tips: Object.fromEntries(refs.split('\n').map((line) => line.split(' ') as [string, string])),
    movedMs,
    staged,
    index: stats && digest ? { digest, mode: stats.mode, modifiedMs: stats.mtimeMs } : undefined,
  };
}

export function isSameGitState(one: GitState | undefined, other: GitState): boolean {
  return (
    one !== undefined &&
    one.branch === other.branch &&
    one.commit === other.commit &&
    one.staged === other.staged
  );
}

/** Chains `changes` from git's present state. `isLeft` says that one was skipped, since git had moved elsewhere. */
export async function planGitChange(
  store: CheckoutStore,
  changes: GitChange[],
): Promise<{ change?: GitChange; isLeft: boolean }> {
  const now = changes.length === 0 ? undefined : await readGitState(store);
  let [state, isLeft] = [now, false];
  for (const { before, after } of changes) {
    // The branch that HEAD goes to may have had commits since.
    const isFree = [before, after].some((one) => tipOf(now, after) === tipOf(one, after));
    if (isSameGitState(state, before) && (isFree || state?.branch === after.branch)) state = after;
    else isLeft ||= !isSameGitState(before, after) && !isSameGitState(state, after);
  }
  return { change: now && state && state !== now ? { before: now, after: state } : undefined, isLeft };
}

/** Sets the index and HEAD to `after`, unless someone else has changed them since `before`. It may be repeated. */
export async function writeGitState(store: CheckoutStore, { before, after }: GitChange): Promise<void> {
  const { git, blobs } = store;
  const now = await readGitState(store);
  const gitDir = gitFoldersOf(git.cwd)?.own;
  if (now === undefined || gitDir === undefined) return;
  if ([before.staged, after.staged].includes(now.staged)) await writeIndex(gitDir, blobs, after);
  if (now.branch !== before.branch || now.commit !== before.commit) return;

  const reason = ['-m', 'farero: take back or restore the commits of a run'];
  const [ref, tip] = [`refs/heads/${after.branch ?? ''}`, tipOf(before, after)];
  if (after.branch === undefined) {
    await runGit(git, ['update-ref', ...reason, '--no-deref', 'HEAD', after.commit ?? '']);
    return;
  }
  const update = after.commit ? [ref, after.commit] : ['-d', ref];
  if (tip !== after.commit && tipOf(now, after) === tip)
    await runGit(git, ['update-ref', ...reason, ...update, tip ?? '']);
  if (after.branch !== now.branch) await runGit(git, ['symbolic-ref', ...reason, 'HEAD', ref]);
}

/** The commit of the named branch in `state`. */
function tipOf(state: GitState | undefined, { branch }: Position): string | undefined {
  return branch === undefined ? undefined : own(state?.tips, branch);
}

/** Takes git's index lock as a hard link to the new index, so that a lock left by a killed command is recognised. */
async function writeIndex(gitDir: string, blobs: Blobs, { index }: GitState): Promise<void> {
  const file = join(gitDir, 'index');
  const [lock, draft] = [`${file}.lock`, `${file}.farero`];
  const left = statsOf(draft);
  if (left && left.ino === statsOf(lock)?.ino) await rm(lock);
  await rm(draft, { force: true });
  if (index === undefined) return rm(file, { force: true });
  try {
    await copyFile(blobs.fileOf(index.digest), draft, constants.COPYFILE_EXCL);
    await chmod(draft, index.mode & PERMISSIONS);
    await utimes(draft, index.modifiedMs / 1000, index.modifiedMs / 1000);
    await link(draft, lock);
    await rename(lock, file);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    throw new FareroError('refused', 'index-locked', `Git's index is locked by ${lock}.`, {
      hint: 'Let the other git command finish, or remove that file if none is running. Then try again.',
    });
  } finally {
    await rm(draft, { force: true });
  }
}
