import { accessSync, constants, type Stats } from 'node:fs';
import { appendFile, mkdir, realpath, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import type { CloneHooks } from '../clone/clone-repository.ts';
import { copyFiles } from '../clone/copy-files.ts';
import { createPrivateClone } from '../clone/private-clone.ts';
import { hasMounts, type Mount } from '../confinement/confinement.ts';
import { gitFoldersOf } from '../git/git-folders.ts';
import type { Git } from '../git/git.ts';
import { safeSettingsText } from '../git/safe-settings.ts';
import { statsOf, unlessOutOfReach } from '../paths.ts';
import type { UserEnvironment } from '../seal/user-environment.ts';
import { exclusionOf } from '../workspace/exclusion.ts';
import { fitsWithin, isQuickToCopy } from '../workspace/size.ts';
import { walkFiles } from '../workspace/walk.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import { findLooseFiles, listIgnored, toolFolderAt, type ToolFolder } from './ignored-files.ts';

const MAX_COPIED_FILE_BYTES = 256 * 1024 * 1024;
/** A folder that is no repository may be anything, such as a whole disk. */
const MAX_PLAIN_FOLDER = { files: 50_000, bytes: 1024 * 1024 * 1024 };

/** A workspace as it was at one moment. Plain JSON. */
export interface FrozenWorkspace {
  /** A private clone, with the ignored files that a build needs and those that `.worktreeinclude` lists. */
  copy: Workspace;
  /** What was too large to copy or unreadable, and is shown from the workspace itself. Paths are from its top. */
  attached: { path: string; kind: ToolFolder | 'file' }[];
  /** The objects that the copy borrows. With mounts it names them by other paths, since it covers their own. */
  borrowed: Mount[];
}

export interface FreezeOptions {
  user: UserEnvironment;
  /** Folders to leave out. */
  hidden: string[];
  /** Without a sandbox nothing can be attached, and the copy is a plain private clone. */
  sandboxed: boolean;
}

export function frozenRoot(folder: string): string {
  return join(folder, 'files');
}

/** Copies a workspace into `folder`, which is new. Undefined for a folder that is no repository and is too large. */
export async function freezeWorkspace(
  workspace: Workspace,
  folder: string,
  { user, hidden, sandboxed }: FreezeOptions,
): Promise<FrozenWorkspace | undefined> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const freezer = new Freezer(workspace, await realpath(folder), user, hidden);
  if (
    workspace.root === undefined &&
    !fitsWithin(walkFiles(workspace.path, freezer.leavesOut), MAX_PLAIN_FOLDER)
  )
    return undefined;
  const options = { sandboxed, exclude: hidden, env: user.env };
  if (!sandboxed)
    return {
      copy: await createPrivateClone(workspace, frozenRoot(folder), options),
      attached: [],
      borrowed: [],
    };
  const copy = await createPrivateClone(workspace, frozenRoot(folder), { ...options, hooks: freezer });
  return { copy, ...(await freezer.finish(topOf(copy))) };
}

/** Turns a private clone, while it is being made, into a stand-in for its source. */
class Freezer implements CloneHooks {
  readonly #workspace: Workspace;
  readonly #folder: string;
  readonly #user: UserEnvironment;
  readonly #isHidden: (path: string) => boolean;
  readonly #attached = new Map<string, ToolFolder | 'file'>();
  readonly #borrowed: Mount[] = [];

  constructor(workspace: Workspace, folder: string, user: UserEnvironment, hidden: string[]) {
    this.#workspace = workspace;
    this.#folder = folder;
    this.#user = user;
    this.#isHidden = exclusionOf(topOf(workspace), [folder, ...hidden]);
  }

  /** Whether a file or folder is hidden, or cannot be copied. Those that cannot are noted. */
  readonly leavesOut = (path: string): boolean => {
    if (this.#isHidden(path) || this.#attached.has(path) || isPrivateToGit(path)) return true;
    const stats = statsOf(path);
    const isTools = stats?.isDirectory() && path !== topOf(this.#workspace);
    const kind = isTools ? toolFolderAt(path) : undefined;
    if (kind && !isQuickToCopy(path)) this.#attached.set(path, kind);
    // Where there are no mounts, the file system copies a file without reading it.
    else if (
      stats?.isFile() &&
      ((stats.size > MAX_COPIED_FILE_BYTES && hasMounts()) || !isReadable(path, stats))
    )
      this.#attached.set(path, 'file');
    return this.#attached.has(path);
  };

  /** Adds to the clone of one repository what a plain clone lacks. */
  async complete(source: Git, dest: string): Promise<void> {
    await Promise.all([
      this.#copyIgnored(source, dest),
      this.#completeGitDir(source.cwd, join(dest, '.git')),
    ]);
  }

  /** Makes a mount point in the copy for each attached path. */
  async finish(copy: string): Promise<Omit<FrozenWorkspace, 'copy'>> {
    const top = topOf(this.#workspace);
    const attached = [...this.#attached].map(([path, kind]) => ({ path: relative(top, path), kind }));
    for (const { path, kind } of attached) {
      await mkdir(join(copy, kind === 'file' ? dirname(path) : path), { recursive: true });
      if (kind === 'file') await writeFile(join(copy, path), '');
    }
    return { attached, borrowed: this.#borrowed };
  }

  async #copyIgnored(source: Git, dest: string): Promise<void> {
    const root = source.cwd;
    const base = root === this.#workspace.root ? this.#workspace.mergeBase : undefined;
    const [ignored, { included, excluded }] = await Promise.all([
      listIgnored(source),
      findLooseFiles(source, base, this.#folder),
    ]);
    for (const path of excluded) {
      this.#attached.delete(join(root, path));
      await rm(join(dest, path), { recursive: true, force: true });
    }
    const wanted = [...ignored.filter((path) => toolFolderAt(join(root, path))), ...included];
    const skip = (path: string): boolean => path.endsWith('/.git') || this.leavesOut(path);
    const files = wanted.flatMap((path) => [...walkFiles(join(root, path), skip)]);
    await copyFiles(
      root,
      dest,
      files.filter((file) => !statsOf(join(dest, relative(root, file)))),
    );
  }

  async #completeGitDir(root: string, gitDir: string): Promise<void> {
    const { common = '' } = gitFoldersOf(root) ?? {};
    // With its filters, a file of Git LFS or git-crypt does not look changed.
    const settings = await this.#user.gitSettingsIn(join(common, 'config'));
    await appendFile(join(gitDir, 'config'), safeSettingsText(settings, { layout: false }));
    await copyFiles(
      common,
      gitDir,
      walkFiles(join(common, 'git-crypt'), () => false),
    );

    const standIn = join(this.#folder, 'borrowed', String(this.#borrowed.length));
    for (const name of ['objects', 'lfs/objects']) {
      this.#borrowed.push({ path: join(standIn, name), source: join(common, name), access: 'readable' });
    }
    if (hasMounts())
      await writeFile(join(gitDir, 'objects/info/alternates'), `${join(standIn, 'objects')}\n`);
  }
}

/** A folder that is no repository may hold some. Their history is copied, and their settings, hooks and logs are not. */
function isPrivateToGit(path: string): boolean {
  return (
    basename(dirname(path)) === '.git' &&
    !/^(HEAD|index|objects|refs|packed-refs|shallow)$/.test(basename(path))
  );
}

/** A container may have left a file of root's in the checkout. */
function isReadable(path: string, { mode }: Stats): boolean {
  return (
    (mode & 0o444) === 0o444 || unlessOutOfReach(() => (accessSync(path, constants.R_OK), true)) === true
  );
}
