import { appendFile, mkdir, realpath, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { CloneHooks } from '../clone/clone-repository.ts';
import { rawPathsFrom } from '../clone/copy-files.ts';
import { createPrivateClone } from '../clone/private-clone.ts';
import type { Mount } from '../confinement/confinement.ts';
import { readOnlyGit } from '../git/confine-git.ts';
import { gitFoldersOf, OBJECT_STORES, realSubfolder } from '../git/git-folders.ts';
import { listIgnored } from '../git/list-files.ts';
import { safeSettingsText } from '../git/safe-settings.ts';
import { futurePathOf, statsOf } from '../paths.ts';
import { hasMounts } from '../platform.ts';
import type { UserEnvironment } from '../policy/user-environment.ts';
import { walkFiles } from '../walk-files.ts';
import { readIncludeRules } from '../workspace/include-rules.ts';
import { toolFolderAt } from '../workspace/tool-folders.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import { CopyFilter, type Attachment } from './copy-filter.ts';
import { lendDependencies } from './lend-dependencies.ts';

/** A folder that is no repository may be anything, such as a whole disk. */
const MAX_PLAIN_FOLDER = { files: 50_000, bytes: 1024 * 1024 * 1024 };

/** A workspace as it was at one moment. Plain JSON. */
export interface FrozenWorkspace {
  /** A private clone, with the ignored files that a build needs and those that `.worktreeinclude` lists. */
  copy: Workspace;
  /** What was not copied, and is shown from the workspace itself. Paths are from its top. */
  attached: Attachment[];
  /** The object stores that the copy borrows. They are mounted at other paths, since the copy covers their own. */
  borrowed: Mount[];
}

export interface FreezeOptions {
  user: UserEnvironment;
  /** Folders to leave out. */
  hidden: string[];
  /** Without a sandbox nothing can be attached, and the copy is a plain private clone. */
  sandboxed: boolean;
  /** Takes every ignored file, for a copy that stands in for an overlay. */
  allIgnored?: boolean;
}

export function frozenRoot(folder: string): string {
  return join(folder, 'files');
}

/** Copies a workspace into `folder`, which is new. Undefined for a folder that is no repository and is too large. */
export async function freezeWorkspace(
  workspace: Workspace,
  newFolder: string,
  { user, hidden, sandboxed, allIgnored = false }: FreezeOptions,
): Promise<FrozenWorkspace | undefined> {
  await mkdir(newFolder, { recursive: true, mode: 0o700 });
  const [folder, top] = [await realpath(newFolder), topOf(workspace)];
  const isOfCommit = workspace.head !== undefined;
  const followsRules = sandboxed && !allIgnored && !isOfCommit && workspace.root !== undefined;
  const rules = followsRules
    ? await readIncludeRules(await readOnlyGit(workspace, user.env, true), workspace, folder)
    : undefined;
  const filter = new CopyFilter(top, [folder, ...hidden], rules?.excluded ?? []);
  if (workspace.root === undefined && !filter.isWithin(MAX_PLAIN_FOLDER)) return undefined;

  /** The copies of the repository and its submodules, each with the git directory whose objects it borrows. */
  const borrowers: { common: string; dest: string }[] = [];
  const hooks: CloneHooks = {
    leavesOut: (path, isFolder) => !filter.takes(path, isFolder),
    copy: (source, dest, paths) => filter.copy(source, dest, paths),
    async addIgnored(source, dest) {
      const ignored = isOfCommit
        ? await lendDependencies(source, dest)
        : (await listIgnored(source)).filter((path) => allIgnored || toolFolderAt(join(source.cwd, path)));
      const included = source.cwd === top ? (rules?.included ?? []) : [];
      await copyIgnored(source.cwd, dest, [...ignored, ...included], filter);
    },
    async finish(source, dest) {
      const common = gitFoldersOf(source.cwd)?.common ?? '';
      const settings = await user.gitSettingsIn(join(common, 'config'));
      await appendFile(join(dest, '.git/config'), safeSettingsText(settings, { layout: false }));
      if (!isOfCommit) borrowers.push({ common, dest });
    },
  };
  const options = { sandboxed, exclude: hidden, env: user.env, hooks: sandboxed ? hooks : undefined };
  const copy = await createPrivateClone(workspace, frozenRoot(folder), options);

  const borrowed: Mount[] = [];
  for (const { common, dest } of borrowers) {
    const standIn = join(folder, `borrowed-${borrowed.length}`);
    borrowed.push(...(await borrowObjects(common, dest, standIn, workspace.gitDirs)));
  }
  return { copy, attached: sandboxed ? await makeMountPoints(topOf(copy), filter.attached) : [], borrowed };
}

function copyIgnored(root: string, dest: string, paths: string[], filter: CopyFilter): Promise<void> {
  const skip = (path: string, isFolder: boolean): boolean =>
    path.endsWith('/.git') || !filter.takesIgnored(path, isFolder);
  const files = paths.flatMap((path) => [...walkFiles(join(root, path), skip)]);
  return filter.copy(root, dest, rawPathsFrom(root, files));
}

/** Points a clone at `standIn` for the objects of the git directory `common`. Returns their mounts. */
async function borrowObjects(
  common: string,
  dest: string,
  standIn: string,
  gitDirs: string[],
): Promise<Mount[]> {
  if (hasMounts())
    await writeFile(join(dest, '.git/objects/info/alternates'), `${join(standIn, 'objects')}\n`);
  return OBJECT_STORES.flatMap((name) => {
    const source = realSubfolder(common, name, gitDirs);
    return source === undefined ? [] : { path: join(standIn, name), source, access: 'readable' };
  });
}

/** Returns the attachments that got a mount point. One behind a link gets none, as that could leave the copy. */
async function makeMountPoints(copy: string, attachments: Attachment[]): Promise<Attachment[]> {
  const placed = attachments.filter(({ path }) => futurePathOf(join(copy, path)) === join(copy, path));
  for (const { path, isFile } of placed) {
    await mkdir(join(copy, isFile ? dirname(path) : path), { recursive: true });
    if (isFile && !statsOf(join(copy, path))) await writeFile(join(copy, path), '', { flag: 'wx' });
  }
  return placed;
}
