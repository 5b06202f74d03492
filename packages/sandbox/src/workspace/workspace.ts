import type { BaseReason } from '@farero/base';

/** Where a run works. Plain JSON; every path is real and absolute. */
export interface Workspace {
  /** The working folder, which may lie below `root`. */
  path: string;
  /** The top of the git work tree. Absent if the folder is not in a repository. */
  root?: string;
  /**
   * The paths from which the user's git takes objects, settings and hooks, or would if they existed. Never writable.
   * For a private clone these are its source's, since it borrows their objects.
   */
  gitDirs: string[];
  /** Absent before the first commit. */
  commit?: string;
  /** The name by which the person chose `commit`. The workspace is then that commit's files, and not the checkout's. */
  head?: string;
  /** Absent when HEAD is detached, and with `head`. */
  branch?: string;
  /** The ref to compare with. */
  base?: string;
  baseReason?: BaseReason;
  /** Where the change begins: the last commit that `base` and `commit` share, or shared before `base` merged it. */
  mergeBase?: string;
  /** Set on a private clone, whose own git directory a writer may change. */
  private?: true;
  remote?: Remote;
}

export interface PrivateClone extends Workspace {
  /** The ignored files that it got through `.worktreeinclude`, from the top of the work tree. */
  included?: string[];
}

/** Where other machines get the workspace. */
export interface Remote {
  name: string;
  url: string;
}

export function topOf({ root, path }: Workspace): string {
  return root ?? path;
}
