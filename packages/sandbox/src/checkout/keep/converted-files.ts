// Git calls a file unchanged if it would store the same again. With filters and line endings, that does not mean that
// it could give the file back: a notebook's outputs, or mixed line endings, are in no object.
import { join } from 'node:path';
import { gitFoldersOf } from '../../git/git-folders.ts';
import { gitLines, runRaw, type Git } from '../../git/git.ts';
import { personalFiles, type GitSetting } from '../../git/settings.ts';
import { realPathOf } from '../../paths.ts';
import { hasLfsObject, lfsObjectIn, lfsStorageOf, readPointers } from '../../save/filters/lfs-objects.ts';
import type { IndexEntry } from './index-listing.ts';

const FILTERED = ':(exclude,attr:!filter !working-tree-encoding)';

/** Whether any attribute or setting could make git convert a file. */
export function mayConvert({ cwd, env }: Git, entries: IndexEntry[], known: GitSetting[]): boolean {
  const files = [
    join(cwd, '.gitattributes'),
    join(gitFoldersOf(cwd)?.common ?? cwd, 'info/attributes'),
    personalFiles(known, env).attributes,
  ];
  return (
    entries.some(({ path }) => path.endsWith('.gitattributes')) ||
    known.some(({ key }) => key === 'core.autocrlf' || key === 'core.attributesfile') ||
    files.some((file) => realPathOf(file) !== undefined)
  );
}

/** Finds the files that git calls unchanged but whose bytes differ from their objects. Git LFS has some of them. */
export async function findConverted(
  git: Git,
  entries: IndexEntry[],
  { known, hasRules }: { known: GitSetting[]; hasRules: boolean },
): Promise<{ converted: IndexEntry[]; lfsObjects: [path: string, copy: string][] }> {
  const lines = entries.map(({ id }) => id);
  const [sizes, filteredPaths] = await Promise.all([
    gitLines(git, ['cat-file', '--buffer', '--batch-check=%(objectsize)'], { lines }),
    hasRules ? runRaw(git, ['ls-files', '-z', '--', '.', FILTERED]) : [],
  ]);
  const filtered = new Set(filteredPaths);
  const differing = entries.filter(
    ({ path, size }, row) => size !== Number(sizes[row]) || filtered.has(path),
  );

  const candidates = differing.filter(({ path }) => filtered.has(path));
  const pointers = await readPointers(
    git,
    candidates.map(({ id }) => id),
  );
  const storage = lfsStorageOf({ repository: git, settings: known });
  const lfsObjects = new Map<string, string>();
  for (const { path, id, size } of candidates) {
    const pointer = pointers.get(id);
    if (pointer?.size === size && hasLfsObject(storage, pointer))
      lfsObjects.set(path, lfsObjectIn(storage, pointer));
  }
  return {
    converted: differing.filter(({ path }) => !lfsObjects.has(path)),
    lfsObjects: [...lfsObjects],
  };
}
