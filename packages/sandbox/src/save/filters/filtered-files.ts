import type { Stats } from 'node:fs';
import type { Git } from '../../git/git.ts';
import type { Entries } from '../../git/trees.ts';
import { hashFile } from '../../hash-file.ts';
import { onDisk, statsInTree } from '../../raw-paths.ts';
import { fingerprintOf } from '../../snapshot/fingerprint.ts';
import { notesOf, type Note } from '../start-notes.ts';
import type { WorkTree } from '../work-tree.ts';

/**
 * With its filter off, a file of Git LFS or git-crypt always looks changed. So its entry is noted, and used until the
 * file is written to. A file in `unstored`, whose filter cannot run, also gets a digest.
 */
export async function noteFiltered(git: Git, entries: Entries, unstored: Set<string>): Promise<Note[]> {
  const notes: Note[] = [];
  for (const [path, entry] of entries) {
    const stats = statsInTree(git, path);
    if (stats === undefined) continue;
    const digest = unstored.has(path) ? await digestOf(git, path, stats) : '';
    notes.push({ kind: 'filtered', path, value: [entry, fingerprintOf('file', stats).stamp, digest].join() });
  }
  return notes;
}

export async function settleFiltered(git: Git, work: WorkTree, notes: Note[]): Promise<void> {
  for (const [path, value] of notesOf(notes, 'filtered')) {
    const [entry = '', stamp, digest] = value.split(',');
    const stats = work.settled.has(path) ? undefined : statsInTree(git, path);
    if (!stats?.isFile()) continue;
    // These files are often large, so one is read only if it has been written to.
    if (
      fingerprintOf('file', stats).stamp === stamp ||
      (digest && (await digestOf(git, path, stats)) === digest)
    )
      work.settled.set(path, entry);
  }
}

function digestOf(git: Git, path: string, { mode }: Stats): Promise<string> {
  return hashFile(onDisk(git.cwd, path), { prefix: mode & 0o100 ? 'x' : '-' });
}
