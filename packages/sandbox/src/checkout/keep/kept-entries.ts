import type { Stats } from 'node:fs';
import { groupBy, memoize } from '@farero/base';
import { tryGit, type Git } from '../../git/git.ts';
import { formatOfId, readObjects } from '../../git/objects.ts';
import { blobIdOf, hashFile } from '../../hash-file.ts';
import { unlessMissing } from '../../paths.ts';
import { statsAt } from '../../raw-paths.ts';
import type { CheckoutStore } from '../blobs.ts';
import type { Entry } from '../entries.ts';
import type { KeptFile } from './kept-state.ts';

/** Whether a file or link is as it was kept. It only hashes, since most files with a stale stamp have not changed. */
export async function isUnchanged(kept: KeptFile, file: string | Buffer, now: Stats): Promise<boolean> {
  const { copy, object } = kept;
  if (now.isDirectory() || kept.mode !== now.mode) return false;
  if (copy === undefined) return (await blobIdOf(file, now, formatOfId(object?.id ?? ''))) === object?.id;
  return (await hashFile(file, { isLink: now.isSymbolicLink() })) === (await hashFile(copy));
}

/** Those of `files` that HEAD's commit has. What was only staged is lost once the index moves on. */
export async function committedAmong(git: Git, files: Iterable<KeptFile>): Promise<Set<KeptFile>> {
  // Git reads one name from each line.
  const inGit = [...files].flatMap((file) =>
    file.object && !file.object.path.includes('\n') ? { ...file.object, file } : [],
  );
  const committed = new Set<KeptFile>();
  for (const [gitDir, own] of groupBy(inGit, ({ gitDir }) => gitDir)) {
    const variables = { GIT_DIR: gitDir, GIT_WORK_TREE: git.cwd };
    const input = Buffer.from(own.map(({ path }) => `HEAD:${path}\n`).join(''), 'latin1');
    const { stdout } = await tryGit({ ...git, variables }, ['cat-file', '--batch-check=%(objectname)'], {
      input,
    });
    const ids = stdout.split('\n');
    for (const [at, { id, file }] of own.entries()) if (ids[at] === id) committed.add(file);
  }
  return committed;
}

/** Stores the content of kept files. It skips one whose content is gone, as when a writer has removed `.git`. */
export async function storeKept(
  { git, blobs }: CheckoutStore,
  files: Map<string, KeptFile>,
): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  const inGit = new Map<string, { path: string; mode: number; id: string; size: number }[]>();
  for (const [path, { mode, size, copy, object }] of files) {
    if (copy !== undefined) {
      const digest = await blobs.addFile(copy).catch(unlessMissing);
      if (digest !== undefined) entries.set(path, { mode, digest });
    } else if (object) {
      memoize(inGit, object.gitDir, () => []).push({ path, mode, id: object.id, size });
    } else entries.set(path, { mode });
  }
  for (const [gitDir, wanted] of inGit) {
    if (statsAt(gitDir, 'HEAD') === undefined) continue;
    const variables = { GIT_DIR: gitDir, GIT_WORK_TREE: git.cwd, GIT_NO_REPLACE_OBJECTS: '1' };
    for await (const [{ path, mode }, content] of readObjects({ ...git, variables }, wanted))
      entries.set(path, { mode, digest: await blobs.add(content) });
  }
  return entries;
}
