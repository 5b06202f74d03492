// Git calls a file unchanged if it would store the same again. With filters and line endings, that does not mean that
// it could give the file back: a notebook's outputs, or mixed line endings, are in no object.
import { join } from 'node:path';
import { runGit, type Git } from '../../git/git.ts';
import { personalFiles, type GitSetting } from '../../git/settings.ts';
import { realPathOf } from '../../paths.ts';
import { hasLfsObject, lfsObjectIn, lfsStorageOf, readPointers } from '../../save/lfs-objects.ts';
import { runRaw } from '../../save/raw-paths.ts';
import { idOfRecord, pathOfRecord } from './index-records.ts';
import type { StampTable } from './stamps.ts';

const FILTERED = ':(exclude,attr:!filter !working-tree-encoding)';

interface Index {
  listing: string;
  records: string[];
  stamps: StampTable;
  /** The repository's git directory, and its settings. */
  common: string;
  known: GitSetting[];
}

/** Of the stamped files, those that differ from their objects: with a copy in the store of Git LFS, and without. */
export async function findConverted(
  git: Git,
  index: Index,
): Promise<{ converted: string[]; lfsObjects: Record<string, string> }> {
  if (!mayConvert(git, index)) return { converted: [], lfsObjects: {} };
  const { records, stamps, known } = index;
  const input = records.map((record) => `${idOfRecord(record)}\n`).join('');
  const [sizes, filtered] = await Promise.all([
    runGit(git, ['cat-file', '--buffer', '--batch-check=%(objectsize)'], { input }).then((all) =>
      all.split('\n'),
    ),
    runRaw(git, ['ls-files', '-z', '--', '.', FILTERED]).then((paths) => new Set(paths)),
  ]);
  const differing = records.flatMap((record, row) => {
    const [path, size, [, fileSize] = []] = [pathOfRecord(record), Number(sizes[row]), stamps.get(row)];
    const differs = fileSize !== undefined && (size !== fileSize || filtered.has(path));
    return differs ? { path, id: idOfRecord(record), fileSize } : [];
  });

  const lfsObjects = new Map<string, string>();
  const candidates = differing.filter(({ path }) => filtered.has(path));
  const pointers = await readPointers(
    git,
    candidates.map(({ id }) => id),
  );
  const storage = lfsStorageOf({ repository: git, settings: known });
  for (const { path, id, fileSize } of candidates) {
    const pointer = pointers.get(id);
    if (pointer?.size === fileSize && hasLfsObject(storage, pointer))
      lfsObjects.set(path, lfsObjectIn(storage, pointer));
  }
  return {
    converted: differing.map(({ path }) => path).filter((path) => !lfsObjects.has(path)),
    lfsObjects: Object.fromEntries(lfsObjects),
  };
}

function mayConvert({ cwd, env }: Git, { listing, common, known }: Index): boolean {
  const files = [
    join(cwd, '.gitattributes'),
    join(common, 'info/attributes'),
    personalFiles(known, env).attributes,
  ];
  return (
    listing.includes('.gitattributes\0') ||
    known.some(({ key }) => key === 'core.autocrlf' || key === 'core.attributesfile') ||
    files.some((file) => realPathOf(file) !== undefined)
  );
}
