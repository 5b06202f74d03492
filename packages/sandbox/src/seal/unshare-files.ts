// pnpm, uv and bun install by hard links to their caches. A writer that edits such a file in the person's checkout would
// change the cache, and every other project that was installed from it.
import { randomUUID } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { FareroError, isWithin } from '@farero/base';
import { listIgnored, toolFolderAt } from '../freeze/ignored-files.ts';
import { isRealFolder, namesIn } from '../paths.ts';
import { runProcess } from '../process/run-process.ts';
import { nodeFolders } from '../toolchains/program-folders.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { UserEnvironment } from './user-environment.ts';

/** Runs in a sandbox, since an agent may be changing the folders. Another user's file cannot be edited anyway. */
const REPLACE_WITH_COPIES = `
const fs = require('node:fs');
const visit = (path) => {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory() && (stats.uid === process.getuid() || stats.mode & 0o005))
    for (const name of fs.readdirSync(path)) visit(path + '/' + name);
  if (!stats?.isFile() || stats.nlink === 1 || stats.uid !== process.getuid()) return;
  const copy = path.replace(/[^/]*$/, '.farero-copy-' + process.argv[1]);
  fs.copyFileSync(path, copy, fs.constants.COPYFILE_FICLONE);
  fs.utimesSync(copy, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  fs.renameSync(copy, path);
};
try {
  process.argv.slice(2).forEach(visit);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}`;

const doneByRun = new WeakMap<UserEnvironment, Promise<void>>();

/** Replaces each hard link among a workspace's installed dependencies with a copy, once in a run. */
export function unshareDependencies(workspace: Workspace, user: UserEnvironment): Promise<void> {
  const done = doneByRun.get(user) ?? unshare(workspace, user);
  doneByRun.set(user, done);
  return done;
}

async function unshare(workspace: Workspace, { env }: UserEnvironment): Promise<void> {
  const { path, root, gitDirs } = workspace;
  const paths = namesIn(path).map((name) => join(path, name));
  if (root !== undefined) {
    const submodules = gitDirs.filter((dir) => basename(dir) === '.git' && isWithin(root, dir)).map(dirname);
    // Like the start's other listings, this reads no file's content, so git runs no filter and needs no sandbox.
    for (const cwd of new Set([root, ...submodules]))
      for (const name of await listIgnored({ cwd, env })) paths.push(join(cwd, name));
  }
  const folders = [...new Set(paths)].filter(
    (folder) => isWithin(path, folder) && toolFolderAt(folder) === 'dependencies' && isRealFolder(folder),
  );
  if (folders.length === 0) return;
  const { code, stderr } = await runProcess({
    command: process.execPath,
    args: ['-e', REPLACE_WITH_COPIES, randomUUID(), ...folders],
    cwd: '/',
    env: {},
    confinement: { readable: nodeFolders(), writable: [path], hidden: [] },
  });
  if (code === 0) return;
  const message = `Cannot separate the dependencies in ${path} from your package cache: ${stderr.trim()}`;
  throw new FareroError('failed', 'copy-failed', message, {
    hint: 'Check that the disk has room, or pass --worktree.',
  });
}
