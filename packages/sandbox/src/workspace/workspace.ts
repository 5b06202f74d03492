import type { Confinement } from '../confinement/confinement.ts';
import { isWithin } from '../paths.ts';

/** Where a run works. Plain JSON; every path is real and absolute. */
export interface Workspace {
  /** The working folder, which may lie below `root`. */
  path: string;
  /** The top of the git work tree. Absent if the folder is not in a repository. */
  root?: string;
  /**
   * The paths from which the user's git takes objects, settings and hooks: readable, and never writable.
   * For a private clone these are its source's, since it borrows their objects.
   */
  gitDirs: string[];
  /** Absent before the first commit. */
  commit?: string;
  /** Absent when HEAD is detached. */
  branch?: string;
  /** The ref to compare with. */
  base?: string;
  /** The last commit that `base` and `commit` share. */
  mergeBase?: string;
  /** Set on a private clone, whose own git directory a writer may change. */
  private?: true;
}

export function workspaceConfinement(workspace: Workspace, { writable }: { writable: boolean }): Confinement {
  const { path, root = path, gitDirs } = workspace;
  const folder = workspace.private ? root : path;
  const mayWrite = writable && !gitDirs.some((gitDir) => isWithin(gitDir, folder));
  return { writable: mayWrite ? [folder] : [], readable: [root, ...gitDirs], hidden: [] };
}
