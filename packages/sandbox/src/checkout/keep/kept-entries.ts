import { createHash } from 'node:crypto';
import { createReadStream, type Stats } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Git } from '../../git/git.ts';
import { formatOfId } from '../../git/object-format.ts';
import { readObjects } from '../../git/read-objects.ts';
import { unlessMissing } from '../../paths.ts';
import { statsAt } from '../../raw-files.ts';
import { sha256Of } from '../../save/lfs-objects.ts';
import type { Blobs } from '../blobs.ts';
import { kindOf, type Entry } from '../entries.ts';
import type { KeptFile } from './kept-state.ts';

const EXECUTABLE = 0o100;

/** The mode that a kept file had. Where only git's is known, the file's present one is trusted if it agrees with that. */
export function modeOf({ mode, isModeOfGit }: KeptFile, now: Stats | undefined): number {
  const agrees = now && kindOf(now) === kindOf({ mode }) && (now.mode & EXECUTABLE) === (mode & EXECUTABLE);
  return isModeOfGit && agrees ? now.mode : mode;
}

/** Whether a file or link is as it was kept. It stores nothing, since most that are doubted have not changed. */
export async function isUnchanged(kept: KeptFile, file: string | Buffer, now: Stats): Promise<boolean> {
  const { copy, object } = kept;
  if (now.isDirectory() || modeOf(kept, now) !== now.mode) return false;
  const hash =
    copy === undefined
      ? createHash(formatOfId(object?.id ?? '')).update(`blob ${now.size}\0`)
      : createHash('sha256');
  if (now.isSymbolicLink()) hash.update(await readlink(file, 'buffer'));
  else await pipeline(createReadStream(file), hash);
  return hash.digest('hex') === (copy === undefined ? object?.id : await sha256Of(copy));
}

/** Stores the content of kept files. One is left out if that is gone, as when a writer with no sandbox has removed `.git`. */
export async function storeKept(
  git: Git,
  blobs: Blobs,
  files: Map<string, KeptFile>,
): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  const inGit = new Map<string, { path: string; mode: number; id: string; size: number }[]>();
  for (const [path, { mode, size, copy, object }] of files) {
    if (copy !== undefined) {
      const digest = await blobs.addFile(copy).catch(unlessMissing);
      if (digest !== undefined) entries.set(path, { mode, digest });
    } else if (object) {
      const wanted = inGit.get(object.gitDir) ?? [];
      inGit.set(object.gitDir, wanted);
      wanted.push({ path, mode, id: object.id, size });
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
