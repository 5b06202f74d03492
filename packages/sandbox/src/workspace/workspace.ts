import { join } from 'node:path';
import type { Confinement } from '../confinement/confinement.ts';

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
  remote?: Remote;
}

/** Where other machines get the workspace. */
export interface Remote {
  name: string;
  url: string;
}

export function workspaceConfinement(workspace: Workspace, { writable }: { writable: boolean }): Confinement {
  const { path, root, gitDirs } = workspace;
  // Listing a clone's `.git` keeps it in place. Swapped for a link, it would uncover the target to its own clones.
  const own = workspace.private && root !== undefined ? [root, join(root, '.git')] : [path];
  return { writable: writable ? own : [], readable: [root ?? path, ...gitDirs], hidden: [] };
}
