import { join, posix } from 'node:path';
import { groupBy, memoize } from '@farero/base';
import { gitFoldersOf } from '../git/git-folders.ts';
import { gitLines, resolveRef, runGit, type Git } from '../git/git.ts';
import { listFiles } from '../git/list-files.ts';
import { readObjects } from '../git/objects.ts';
import { isRealFolder } from '../paths.ts';
import { parentOf, toText } from '../raw-paths.ts';
import { idOf, listTree, modeOf } from '../git/trees.ts';
import type { FileSource } from './file-source.ts';

/** By git's mode. */
const KINDS: Record<string, ReturnType<FileSource['kindOf']>> = {
  100644: 'file',
  100755: 'program',
  120000: 'link',
  160000: 'submodule',
};

interface Entry {
  /** The repository or submodule that holds it. */
  git: Git;
  kind: ReturnType<FileSource['kindOf']>;
  id: string;
}

export async function openCommitSource(top: string, commit: string): Promise<FileSource> {
  // A fetched `refs/replace` entry could put other content under the commit's own name.
  const git: Git = { cwd: top, env: process.env, variables: { GIT_NO_REPLACE_OBJECTS: '1' } };
  const entries = new Map(await listEntries(git, commit));
  const paths = [...entries.keys()];
  const folders = namesByFolder(paths);
  const entryAt = (path: string): Entry => entries.get(path) ?? { git, kind: undefined, id: '' };
  const byRepository = <File extends { path: string }>(files: File[]): Map<Git, (File & Entry)[]> =>
    groupBy(
      files.map((file) => ({ ...file, ...entryAt(file.path) })),
      (file) => file.git,
    );
  const links = new Map<string, Promise<string>>();
  return {
    top,
    paths,
    kindOf: (path) => (folders.has(path) ? 'folder' : entryAt(path).kind),
    namesIn: (folder) => folders.get(folder) ?? [],
    readLink: (path) =>
      memoize(links, entryAt(path).id, (id) => runGit(entryAt(path).git, ['cat-file', 'blob', id])),
    isHidden: () => false,
    isIgnored: () => Promise.resolve(false),
    async measure(wanted) {
      const sizes = new Map<string, number>();
      for (const [holder, held] of byRepository(wanted.map((path) => ({ path })))) {
        const lines = held.map(({ id }) => id);
        const answers = await gitLines(holder, ['cat-file', '--batch-check=%(objectsize)'], { lines });
        for (const [index, { path }] of held.entries()) sizes.set(path, Number(answers[index]));
      }
      return wanted.map((path) => ({ path, size: sizes.get(path) ?? 0 }));
    },
    async read(files) {
      const contents = new Map<string, Uint8Array>();
      for (const [holder, held] of byRepository(files))
        for await (const [{ path }, bytes] of readObjects(holder, held)) contents.set(path, bytes);
      return contents;
    },
  };
}

/** A submodule is replaced by its files at the commit that `commit` names, if the checkout has that. */
async function listEntries(git: Git, commit: string): Promise<[string, Entry][]> {
  const entries = [...(await listTree(git, commit))].map(([path, entry]): [string, Entry] => [
    toText(path),
    { git, kind: KINDS[modeOf(entry)], id: idOf(entry) },
  ]);
  if (!entries.some(([, { kind }]) => kind === 'submodule')) return entries;
  // A commit may put a submodule at the path of any repository in the checkout, such as an ignored one.
  const { index } = await listFiles(git);
  const submodules = new Set(index.flatMap(({ path, isSubmodule }) => (isSubmodule ? path : [])));
  const files = new Map<string, [string, Entry][]>();
  for (const [path, { kind, id }] of entries) {
    if (kind !== 'submodule' || !submodules.has(path)) continue;
    const nested = { ...git, cwd: join(git.cwd, path) };
    if (isRealFolder(nested.cwd) && gitFoldersOf(nested.cwd) && (await resolveRef(nested, `${id}^{commit}`)))
      files.set(path, await listEntries(nested, id));
  }
  return entries.flatMap(
    ([path, entry]) =>
      files.get(path)?.map(([inner, file]): [string, Entry] => [`${path}/${inner}`, file]) ?? [[path, entry]],
  );
}

function namesByFolder(paths: string[]): Map<string, string[]> {
  const folders = new Map<string, string[]>([['', []]]);
  for (const path of paths) {
    for (let entry = path, isNew = true; isNew; entry = parentOf(entry)) {
      isNew = !folders.has(parentOf(entry));
      memoize(folders, parentOf(entry), () => []).push(posix.basename(entry));
    }
  }
  return folders;
}
