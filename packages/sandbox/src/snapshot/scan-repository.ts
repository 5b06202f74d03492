import { join } from 'node:path';
import { gitFoldersOf, type GitFolders } from '../git/git-folders.ts';
import { gitLines, withoutFilters, type Git } from '../git/git.ts';
import { listFiles, listRawNames } from '../git/list-files.ts';
import { objectFormatOf } from '../git/objects.ts';
import { realPathOf, statsOf } from '../paths.ts';
import { statsInTree } from '../raw-paths.ts';
import { walkFiles } from '../walk-files.ts';
import {
  contentIdOf,
  fingerprintOf,
  textFingerprint,
  type FileKind,
  type Fingerprints,
} from './fingerprint.ts';

export interface Scan {
  found: Fingerprints;
  isExcluded: (path: string) => boolean;
}

/** Adds the files that git does not ignore, and git's own state, for the work tree at `base.cwd` and below. */
export async function scanRepository(base: Git, scan: Scan): Promise<void> {
  const root = base.cwd;
  // Both are explicit, so that a planted `core.worktree` or a removed `.git` cannot lead git elsewhere.
  const git = { ...base, variables: { GIT_DIR: join(root, '.git'), GIT_WORK_TREE: root } };
  const [{ index, untracked, modified }, refs] = await Promise.all([
    withoutFilters(git).then((plain) => listFiles(plain, 'untracked', 'modified')),
    gitLines(git, ['for-each-ref', '--format=%(refname) %(objectname)']),
  ]);
  const algorithm = await objectFormatOf(git, index[0]?.id);

  const addFiles = async (path: string, knownId?: string): Promise<void> => {
    for (const file of walkFiles(path, (other) => scan.isExcluded(other) || other.endsWith('/.git'))) {
      const stats = statsOf(file);
      if (stats === undefined) continue;
      const id = (file === path ? knownId : undefined) ?? (await contentIdOf(file, stats, algorithm));
      scan.found.set(file, fingerprintOf('file', stats, id));
    }
  };
  for (const entry of index) {
    const path = join(root, entry.path);
    if (entry.isSubmodule && realPathOf(path) === path && gitFoldersOf(path)) {
      await scanRepository({ ...base, cwd: path }, scan);
    } else {
      await addFiles(path, entry.isWatched && !modified.has(entry.path) ? entry.id : undefined);
    }
  }
  for (const path of untracked) await addFiles(join(root, path));
  if ([...index.map(({ path }) => path), ...untracked].some((path) => path.includes('\uFFFD')))
    await scanRawNames(git, scan);

  // Refs and the index are compared by their entries, since `git gc` and `git status` rewrite the files.
  scan.found.set(join(root, '.git/index'), textFingerprint(JSON.stringify(index)));
  for (const line of refs) {
    const [ref = '', id] = line.split(' ');
    scan.found.set(join(root, '.git', ref), { kind: 'git', content: id });
  }
  const folders = gitFoldersOf(root);
  if (folders) await scanControlFiles(root, folders, scan.found);
}

/** Adds what git did not list. These can be many and large, so their content is not read. */
export function scanRest(top: string, kind: FileKind, { found, isExcluded }: Scan): void {
  const isScannedGitDir = (path: string): boolean => path.endsWith('/.git') && found.has(join(path, 'index'));
  for (const path of walkFiles(top, (other) => isExcluded(other) || isScannedGitDir(other))) {
    const stats = found.has(path) ? undefined : statsOf(path);
    if (stats) found.set(path, fingerprintOf(kind, stats));
  }
}

/** Adds the files whose names are not UTF-8, which a text cannot name. */
async function scanRawNames(git: Git, { found }: Scan): Promise<void> {
  for (const name of await listRawNames(git)) {
    const stats = statsInTree(git, name);
    if (stats) found.set(join(git.cwd, name), fingerprintOf('file', stats));
  }
}

const OWN_FILES = ['HEAD', 'commondir', 'config.worktree'];
const COMMON_FILES = ['config', 'hooks', 'info/attributes', 'info/exclude', 'objects/info/alternates'];

/** Adds git's settings and hooks. They are listed under `.git` wherever they are, as people know them by that name. */
async function scanControlFiles(
  root: string,
  { own, common }: GitFolders,
  found: Fingerprints,
): Promise<void> {
  const dotGit = join(root, '.git');
  const places = [
    ...(statsOf(dotGit)?.isDirectory() ? [] : [{ folder: dotGit, name: '' }]),
    ...OWN_FILES.map((name) => ({ folder: own, name })),
    ...COMMON_FILES.map((name) => ({ folder: common, name })),
  ];
  for (const { folder, name } of places) {
    for (const file of walkFiles(join(folder, name))) {
      const stats = statsOf(file);
      if (stats === undefined) continue;
      found.set(
        dotGit + file.slice(folder.length),
        fingerprintOf('git', stats, await contentIdOf(file, stats)),
      );
    }
  }
}
