import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { hasCode } from '@farero/base';
import { gitLines, runGit, type Git } from '../git/git.ts';
import { isRealFolder, statsOf } from '../paths.ts';
import { fileAt, statsInTree } from '../raw-paths.ts';
import type { Fingerprints } from '../snapshot/fingerprint.ts';
import { scanRepository } from '../snapshot/scan-repository.ts';
import { walkFiles } from '../walk-files.ts';
import type { OpenClone } from './open-clone.ts';
import { notesOf, type Note } from './start-notes.ts';
import type { WorkTree } from './work-tree.ts';

/** Notes what a clone came with, so that it is not taken for the agent's work. */
export async function noteInherited(git: Git, work: WorkTree): Promise<Note[]> {
  const tips = new Set(await gitLines(git, ['for-each-ref', '--format=%(objectname)']));
  const notes = [...tips].map((id) => ({ kind: 'tip', path: id, value: id }));
  for (const path of work.nested) {
    const value = await digestOf(git, fileAt(git, path));
    if (value) notes.push({ kind: 'nested', path, value });
  }
  return notes;
}

/** Whether the clone holds work that a commit on top of its HEAD does not carry. */
export async function leavesWorkBehind(
  { git, gitDir }: OpenClone,
  work: WorkTree,
  notes: Note[],
): Promise<boolean> {
  // The files of the clone's own linked worktrees are not read.
  if (statsOf(join(gitDir, 'worktrees'))) return true;

  const digests = notesOf(notes, 'nested');
  for (const path of work.nested) {
    if (!statsInTree(git, path)?.isDirectory()) continue;
    const [folder, digest] = [fileAt(git, path), digests.get(path)];
    if (!isEmpty(folder) && (digest === undefined || digest !== (await digestOf(git, folder)))) return true;
  }

  const known = [...notesOf(notes, 'tip').values(), ...(work.head ? [work.head] : [])];
  const refs = ['--exclude=refs/farero/*', '--exclude=refs/remotes/*', '--all'];
  const lines = known.map((id) => `^${id}`);
  return (await runGit(git, ['rev-list', '-1', '--ignore-missing', ...refs, '--stdin'], { lines })) !== '';
}

/** No files and no objects: a submodule that is not checked out, or what `git init` alone makes. */
function isEmpty(folder: string): boolean {
  const gitDir = join(folder, '.git');
  if (statsOf(gitDir)?.isSymbolicLink()) return false;
  const tops = [folder, join(gitDir, 'objects')];
  return tops.every((top) => walkFiles(top, (path) => path === gitDir).next().done);
}

/** A digest of a repository's files, refs and index. Absent if git cannot read it. */
async function digestOf({ env, confinement }: Git, cwd: string): Promise<string | undefined> {
  if (!isRealFolder(join(cwd, '.git'))) return undefined;
  const found: Fingerprints = new Map();
  try {
    await scanRepository({ cwd, env, confinement }, { found, isExcluded: () => false });
  } catch (error) {
    if (hasCode(error, 'git-failed')) return undefined;
    throw error;
  }
  const lines = [...found]
    .map(([path, { content, stamp }]) => JSON.stringify([path, content ?? stamp]))
    .sort();
  return createHash('sha256').update(lines.join('\n')).digest('hex');
}
