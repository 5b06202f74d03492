import { posix } from 'node:path';
import { memoize } from '@farero/base';
import { gitLines, runGit, type Git } from '../git/git.ts';
import { readObjects } from '../git/objects.ts';
import { parentOf, toText } from '../raw-paths.ts';
import { listTree } from '../save/trees.ts';
import type { FileSource } from './file-source.ts';

/** By git's mode. */
const KINDS: Record<string, ReturnType<FileSource['kindOf']>> = {
  100644: 'file',
  100755: 'program',
  120000: 'link',
  160000: 'submodule',
};

export async function openCommitSource(top: string, commit: string): Promise<FileSource> {
  // A fetched `refs/replace` entry could put other content under the commit's own name.
  const git: Git = { cwd: top, env: process.env, variables: { GIT_NO_REPLACE_OBJECTS: '1' } };
  const entries = new Map([...(await listTree(git, commit))].map(([path, entry]) => [toText(path), entry]));
  const paths = [...entries.keys()];
  const folders = namesByFolder(paths);
  const idOf = (path: string): string => entries.get(path)?.split(' ')[1] ?? '';
  const links = new Map<string, Promise<string>>();
  return {
    top,
    paths,
    kindOf: (path) => (folders.has(path) ? 'folder' : KINDS[entries.get(path)?.split(' ')[0] ?? '']),
    namesIn: (folder) => folders.get(folder) ?? [],
    readLink: (path) => memoize(links, idOf(path), (id) => runGit(git, ['cat-file', 'blob', id])),
    isHidden: () => false,
    isIgnored: () => Promise.resolve(false),
    async measure(files) {
      const lines = files.map(idOf);
      const sizes = await gitLines(git, ['cat-file', '--batch-check=%(objectsize)'], { lines });
      return files.map((path, index) => ({ path, size: Number(sizes[index]) }));
    },
    async read(files) {
      const wanted = files.map((file) => ({ ...file, id: idOf(file.path) }));
      const contents = new Map<string, Uint8Array>();
      for await (const [{ path }, bytes] of readObjects(git, wanted)) contents.set(path, bytes);
      return contents;
    },
  };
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
