import { basename, dirname, join, relative } from 'node:path';
import { isWithin } from '@farero/base';
import type { Mount } from '../confinement/confinement.ts';
import { freezeWorkspace, frozenRoot, type FrozenWorkspace } from '../freeze/freeze-workspace.ts';
import { gitFoldersOf, isGitDir } from '../git/git-folders.ts';
import { futurePathOf, isRealFolder, realPathOf, realPathsOf } from '../paths.ts';
import { hasMounts } from '../platform.ts';
import { topOf, type Workspace } from '../workspace/workspace.ts';
import { objectStoresOf, viewGitDir, type Files } from './git-view.ts';
import { canOverlay, copyFolder, overlayAt } from './layer.ts';
import type { SandboxPolicy, WorkspaceView } from './policy.ts';
import { protectGit } from './protect-git.ts';

type Context = Pick<SandboxPolicy, 'user' | 'hidden'> & { scratch: string };

/** The workspace as a process finds it. Without mounts, a copy or a layer has a path of its own. */
export function workspaceInside({ workspace, access, frozen }: WorkspaceView, scratch: string): Workspace {
  if (hasMounts()) return workspace;
  const top = access === 'layer' ? layerRoot(futurePathOf(scratch)) : frozen && topOf(frozen.copy);
  if (top === undefined) return workspace;
  const path = join(top, relative(topOf(workspace), workspace.path));
  return { ...workspace, path, root: workspace.root && top };
}

/** What a view has to copy or write goes to `scratch`. */
export async function viewWorkspace(view: WorkspaceView, context: Context): Promise<Files> {
  const { workspace, access, frozen } = view;
  const top = topOf(workspace);
  if (access === 'write') return merge(await viewGitDirs(view, context), await writableIn(view, context));
  if (frozen) return viewFrozen(view, frozen, context);
  if (access === 'read') return merge(await viewGitDirs(view, context), { readable: [top] });

  // A layer would uncover the hidden folders in the workspace.
  const hidden = realPathsOf(context.hidden);
  if (
    workspace.private ||
    (!hidden.some((folder) => isWithin(top, folder)) && (await canOverlay(top, context.scratch)))
  )
    return merge(await viewGitDirs(view, context), { mounts: [await layerOver(top, top, context)] });
  const own = await freezeWorkspace(workspace, join(context.scratch, 'layer'), {
    ...context,
    sandboxed: true,
    allIgnored: true,
  });
  return own ? viewFrozen(view, own, context) : merge({ readable: [top] });
}

async function writableIn(
  { workspace, locked = [] }: WorkspaceView,
  { user }: Context,
): Promise<Partial<Files>> {
  const { path, root } = workspace;
  if (!workspace.private || root === undefined) {
    const top = topOf(workspace);
    // A link in place of one would show its target.
    const readOnly = locked.map((name) => join(top, name)).filter((one) => realPathOf(one) === one);
    const code = await protectGit(workspace, await user.gitSettings(), user.env);
    for (const dotGit of readOnly.filter((one) => basename(one) === '.git')) {
      // A linked work tree has its hooks in the main one's git directory.
      const common = gitFoldersOf(dirname(dotGit))?.common ?? dotGit;
      const nested = { path, root: dirname(dotGit), gitDirs: [dotGit, common] };
      code.push(...(await protectGit(nested, await user.gitSettingsAt(nested.root), user.env)));
    }
    return { writable: [path], readable: [top, ...readOnly, ...code] };
  }
  // As mount points, these cannot be swapped for links, whose targets a clone of this clone would be shown.
  return { writable: [root, join(root, '.git'), join(root, '.git/objects')] };
}

async function viewGitDirs({ workspace, liveRefs }: WorkspaceView, context: Context): Promise<Files> {
  const { user, scratch, hidden } = context;
  const { root, gitDirs } = workspace;
  if (workspace.private)
    return merge({ readable: gitDirs.flatMap((dir) => borrowedFrom(dir, gitDirs, hidden)) });
  const ownDir = root === undefined ? undefined : gitFoldersOf(root)?.own;
  const views = gitDirs.map(async (dir, index): Promise<Partial<Files>> => {
    const isInside = isWithin(topOf(workspace), dir);
    // Git cannot open this workspace, so its `.git` file is unchecked and may point anywhere.
    if (root === undefined && !isInside) return {};
    if (isGitDir(dir))
      return viewGitDir(dir, join(scratch, `git-${index}`), { user, gitDirs, ownDir, liveRefs });
    return { readable: isInside ? (realPathOf(dir) === dir ? [dir] : []) : [dir].filter(isObjectStore) };
  });
  return merge(...(await Promise.all(views)));
}

/** What a clone needs of one of its source's `gitDirs`: the objects, and no settings or hooks. */
function borrowedFrom(dir: string, gitDirs: string[], hidden: string[]): string[] {
  // The engine's own clone is shown whole: it holds no secret, and its writer could make any part a link.
  if (isRealFolder(dir) && hidden.some((folder) => isWithin(futurePathOf(folder), dir))) return [dir];
  return isGitDir(dir) ? objectStoresOf(dir, gitDirs) : [dir].filter(isObjectStore);
}

function isObjectStore(dir: string): boolean {
  return isRealFolder(join(dir, 'pack'));
}

async function viewFrozen(
  { workspace, access }: WorkspaceView,
  frozen: FrozenWorkspace,
  context: Context,
): Promise<Files> {
  const [top, source] = [topOf(workspace), topOf(frozen.copy)];
  const files: Mount =
    access === 'layer' ? await layerOver(top, source, context) : { path: top, source, access: 'frozen' };
  const attached: Mount[] = [];
  for (const [index, { path: name, kind }] of frozen.attached.entries()) {
    const path = join(top, name);
    if (realPathOf(path) !== path) continue;
    const folder = join(context.scratch, `attached-${index}`);
    if (access === 'read' || kind === undefined) attached.push({ path, source: path, access: 'readable' });
    else if (await canOverlay(path, context.scratch))
      attached.push(overlayAt(path, [path], folder, `${folder}-work`));
    // Only dependencies are copied. Rebuilding a large output is quicker than copying it.
    else if (kind === 'dependencies' && files.overlay === undefined)
      await copyFolder(path, join(files.source, name));
    else if (kind === 'dependencies') attached.push(await copyAt(path, path, folder));
  }
  const borrowed = frozen.borrowed.filter((store) => realPathOf(store.source) === store.source);
  // The stores that the workspace's own objects borrow from. The copy of a named commit has its own.
  const readable = workspace.gitDirs.filter(
    (dir) => workspace.root && workspace.head === undefined && !isWithin(top, dir) && isObjectStore(dir),
  );
  return merge({ readable, mounts: [files, ...attached, ...borrowed] });
}

async function layerOver(path: string, source: string, { scratch }: Context): Promise<Mount> {
  const upper = layerRoot(scratch);
  // A copy that was made for this process alone.
  if (source === upper) return { path, source, access: 'writable' };
  return (await canOverlay(source, scratch))
    ? overlayAt(path, [source], upper, `${upper}-work`)
    : copyAt(path, source, upper);
}

async function copyAt(path: string, source: string, copy: string): Promise<Mount> {
  await copyFolder(source, copy);
  return { path, source: copy, access: 'writable' };
}

function layerRoot(scratch: string): string {
  return frozenRoot(join(scratch, 'layer'));
}

export function merge(...parts: Partial<Files>[]): Files {
  return {
    readable: parts.flatMap(({ readable = [] }) => readable),
    writable: parts.flatMap(({ writable = [] }) => writable),
    hidden: parts.flatMap(({ hidden = [] }) => hidden),
    mounts: parts.flatMap(({ mounts = [] }) => mounts),
  };
}
