import { constants, readlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { readIncludeRules } from '../workspace/include-rules.ts';
import { recordsOf, runGit, tryGit, type Git } from '../git/git.ts';
import { namesIn, statsOf } from '../paths.ts';
import { childOf, isInside, withFoldersAbove } from '../raw-paths.ts';
import { readUnlinked } from '../read-unlinked.ts';
import { exclusionTest, walkFiles } from '../walk-files.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import type { FileSource } from './file-source.ts';
import { toolFolderAt } from '../workspace/tool-folders.ts';

/** A folder that is no repository may be anything, such as a whole disk. */
const MAX_WALKED_ENTRIES = 10_000;

/** `workspace` must be one whose git settings no agent can write. Nothing in the `hidden` folders is read. */
export async function openWorkTreeSource(workspace: Workspace, hidden: string[]): Promise<FileSource> {
  const top = topOf(workspace);
  const git: Git = { cwd: top, env: process.env };
  const isExcluded = exclusionTest(top, hidden);
  const paths = workspace.root === undefined ? walkPlainFolder(top, isExcluded) : await listNotIgnored(git);
  let listed: Set<string> | undefined;
  let ignoredByBase: Promise<{ excluded: string[] }> | undefined;
  const isOfTool = (path: string): boolean =>
    toolFolderAt(join(top, path)) !== undefined && !paths.some((other) => isInside(path, other));
  return {
    top,
    paths,
    kindOf(path) {
      const stats = statsOf(join(top, path));
      if (stats?.isFile()) return stats.mode & constants.S_IXUSR ? 'program' : 'file';
      return stats?.isDirectory() ? 'folder' : stats?.isSymbolicLink() ? 'link' : undefined;
    },
    namesIn: (folder) => namesIn(join(top, folder)).filter((name) => !isOfTool(childOf(folder, name))),
    readLink: (path) => Promise.resolve(readlinkSync(join(top, path))),
    isHidden: (path) => isExcluded(join(top, path)),
    async isIgnored(path) {
      if (workspace.root === undefined) return false;
      if (!(listed ??= new Set(paths)).has(path) && (await isUnlistedIgnored(git, path))) return true;
      // A change under review could take `.env` out of `.gitignore`.
      const { excluded } = await (ignoredByBase ??= readIncludeRules(git, workspace, tmpdir()));
      return excluded.some((other) => isInside(other, path));
    },
    measure: (files) =>
      Promise.resolve(files.map((path) => ({ path, size: statsOf(join(top, path))?.size ?? 0 }))),
    read(files) {
      const contents = new Map<string, Uint8Array>();
      for (const { path, size } of files) {
        const bytes = readUnlinked(join(top, path), size + 1);
        if (bytes !== undefined && bytes.length <= size) contents.set(path, bytes);
      }
      return Promise.resolve(contents);
    },
  };
}

async function listNotIgnored(git: Git): Promise<string[]> {
  const lists = await Promise.all([
    runGit(git, ['ls-files', '-z', '--cached', '--recurse-submodules']),
    runGit(git, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  return lists.flatMap(recordsOf);
}

/** Git lists nothing in a nested repository, such as a cloned skill. The outer one is asked, whose settings are safe. */
async function isUnlistedIgnored(git: Git, path: string): Promise<boolean> {
  const isNested = withFoldersAbove(path).some(
    (folder) => folder !== '' && statsOf(join(git.cwd, folder, '.git')),
  );
  if (!isNested) return true;
  const { code } = await tryGit(git, ['check-ignore', '--quiet', '--no-index', '--', `./${path}`]);
  return code !== 1;
}

function walkPlainFolder(top: string, isExcluded: (path: string) => boolean): string[] {
  let walked = 0;
  const skip = (path: string): boolean =>
    (walked += 1) > MAX_WALKED_ENTRIES || isExcluded(path) || /^(\.git|node_modules)$/.test(basename(path));
  return [...walkFiles(top, skip)].map((path) => relative(top, path));
}
