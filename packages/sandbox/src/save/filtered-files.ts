import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { isWithin } from '@farero/base';
import type { Git } from '../git/git.ts';
import { realPathOf, statsOf } from '../paths.ts';
import { fingerprintOf } from '../snapshot/fingerprint.ts';
import { fileAt, runRaw } from './raw-paths.ts';
import { notesOf, type Note } from './start-notes.ts';
import type { WorkTree } from './work-tree.ts';

/**
 * With its filter off, a file of Git LFS or git-crypt always differs from what git stores for it. Its digest is
 * noted instead, and while that holds, the stored form stands for the file.
 */
export async function noteFiltered(git: Git, { changed, index }: WorkTree): Promise<Note[]> {
  const paths = [...changed].filter((path) => index.has(path));
  if (paths.length === 0) return [];
  const answers = await runRaw(git, ['check-attr', '-z', '--stdin', 'filter'], paths);
  const notes: Note[] = [];
  for (const [position, path] of paths.entries()) {
    if (['unspecified', 'unset'].includes(answers[position * 3 + 2] ?? '')) continue;
    const file = plainFileAt(git, path);
    if (file === undefined) continue;
    notes.push({ kind: 'filtered', path, value: [index.get(path), file.stamp, await digestOf(file)].join() });
  }
  return notes;
}

export async function settleFiltered(git: Git, work: WorkTree, notes: Note[]): Promise<void> {
  for (const [path, value] of notesOf(notes, 'filtered')) {
    const [entry = '', stamp, digest] = value.split(',');
    const file = plainFileAt(git, path);
    // These files are often large, so one is read only if it has been written to.
    if (file && (file.stamp === stamp || (await digestOf(file)) === digest)) work.settled.set(path, entry);
  }
}

interface PlainFile {
  path: string;
  stamp?: string;
  isExecutable: boolean;
}

function plainFileAt(git: Git, name: string): PlainFile | undefined {
  const path = fileAt(git, name);
  const stats = isWithin(git.cwd, path) && realPathOf(path) === path ? statsOf(path) : undefined;
  if (!stats?.isFile()) return undefined;
  return { path, stamp: fingerprintOf('file', stats).stamp, isExecutable: (stats.mode & 0o100) !== 0 };
}

async function digestOf({ path, isExecutable }: PlainFile): Promise<string> {
  const hash = createHash('sha256').update(isExecutable ? 'x' : '-');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}
