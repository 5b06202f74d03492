// pnpm, uv and bun install by hard links to their caches. A writer that edits such a file in the person's checkout would
// change the cache, and every other project that was installed from it.
import { randomUUID } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { FareroError, isWithin, memoize } from '@farero/base';
import { entriesIn, isRealFolder, pathsIn, statsOf } from '../paths.ts';
import { runProcess } from '../process/run-process.ts';
import { nodeFolders } from '../toolchains/program-folders.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { UserEnvironment } from './user-environment.ts';
import { listIgnored } from '../git/list-files.ts';
import { toolFolderAt } from '../workspace/tool-folders.ts';

/** Runs in a sandbox, since an agent may be changing the folders. */
const REPLACE_WITH_COPIES = `
const fs = require('node:fs');
const swept = new Set();
try {
  for (const path of fs.readFileSync(0, 'utf8').split('\\0')) {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    const folder = path.replace(/[^/]*$/, '');
    // A kill may have left a copy here, beside the file that was still to be replaced.
    for (const name of swept.has(folder) ? [] : fs.readdirSync(folder))
      if (name.startsWith('.farero-copy-')) fs.rmSync(folder + name, { force: true });
    swept.add(folder);
    const copy = folder + '.farero-copy-' + process.argv[1];
    fs.copyFileSync(path, copy, fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(copy, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    fs.renameSync(copy, path);
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}`;

const PACKAGE = /\/node_modules\/(@[^/]+\/)?[^/.@][^/]*$/;

const doneByRun = new WeakMap<UserEnvironment, Promise<void>>();

/**
 * Replaces each hard link among a workspace's installed dependencies with a copy, once in a run. `untracked` are the
 * paths in which git tracks nothing, if the caller knows them.
 */
export function unshareDependencies(
  workspace: Workspace,
  user: UserEnvironment,
  untracked?: string[],
): Promise<void> {
  return memoize(doneByRun, user, () => unshare(workspace, user, untracked));
}

async function listIgnoredIn({ root, gitDirs }: Workspace, { env }: UserEnvironment): Promise<string[]> {
  if (root === undefined) return [];
  const submodules = gitDirs.filter((dir) => basename(dir) === '.git' && isWithin(root, dir)).map(dirname);
  const paths: string[] = [];
  // This listing reads no file's content, so git runs no filter and needs no sandbox.
  for (const cwd of new Set([root, ...submodules]))
    for (const name of await listIgnored({ cwd, env })) paths.push(join(cwd, name));
  return paths;
}

/**
 * The user's hard-linked files in `folder`. Installers link all of a package's files or none, so a package with no
 * linked file at its top is skipped. Top files are yielded last, so that this still holds after a crash.
 */
function* linkedFilesIn(folder: string): Generator<string> {
  const entries = entriesIn(folder);
  const linked = entries.flatMap((entry) => {
    const stats = entry.isFile() ? statsOf(`${folder}/${entry.name}`) : undefined;
    return stats && stats.nlink > 1 && stats.uid === process.getuid?.() ? `${folder}/${entry.name}` : [];
  });
  const isCopiedPackage =
    linked.length === 0 && PACKAGE.test(folder) && entries.some((entry) => entry.isFile());
  for (const entry of entries) {
    if (entry.isDirectory() && (!isCopiedPackage || entry.name === 'node_modules'))
      yield* linkedFilesIn(`${folder}/${entry.name}`);
  }
  yield* linked;
}

async function unshare(workspace: Workspace, user: UserEnvironment, untracked?: string[]): Promise<void> {
  const { path } = workspace;
  const paths = [...pathsIn(path), ...(untracked ?? (await listIgnoredIn(workspace, user)))];
  const files = [...new Set(paths)]
    .filter(
      (folder) => isWithin(path, folder) && toolFolderAt(folder) === 'dependencies' && isRealFolder(folder),
    )
    .flatMap((folder) => [...linkedFilesIn(folder)]);
  if (files.length === 0) return;
  const { code, stderr } = await runProcess({
    command: process.execPath,
    args: ['-e', REPLACE_WITH_COPIES, randomUUID()],
    input: files.join('\0'),
    cwd: '/',
    env: {},
    confinement: { readable: nodeFolders(), writable: [path], hidden: [] },
  });
  if (code === 0) return;
  const message = `Cannot separate the dependencies in ${path} from your package cache: ${stderr.trim()}`;
  throw new FareroError('failed', 'copy-failed', message, {
    hint: 'Check that the disk has room, or start a run with --worktree.',
  });
}
