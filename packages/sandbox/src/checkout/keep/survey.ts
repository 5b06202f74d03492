import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FareroError } from '@farero/base';
import type { UserEnvironment } from '../../seal/user-environment.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { isReadable } from '../permissions.ts';
import { toRaw, toText } from '../../raw-files.ts';
import { chooseLooseFiles, type LooseFiles } from './loose-files.ts';
import { scopeOf, type Scope } from './scope.ts';
import { addRepository, type TrackedFiles, type Tracking } from './tracked-files.ts';

/** Each is a mount in every writer's sandbox. */
const MAX_UNKEPT = 500;

export interface KeepOptions {
  user: UserEnvironment;
  /** Whether its writers are confined. They then reach only the working folder, and cannot change git's state. */
  sandboxed: boolean;
  /** Folders to leave out, such as a home folder inside the checkout. */
  hidden: string[];
}

/** Where a copy of each file of a checkout is, or has to be made. */
export interface Survey extends LooseFiles {
  scope: Scope;
  repositories: TrackedFiles[];
  /** The outermost files and folders in which nothing is tracked. */
  untracked: Set<string>;
  /** Tracked files that have to be copied. */
  edited: Set<string>;
}

/** It leaves the listing of each repository's index in `folder`. */
export async function surveyCheckout(
  workspace: Workspace,
  folder: string,
  options: KeepOptions,
): Promise<Survey> {
  const { user, sandboxed, hidden } = options;
  const scope = scopeOf(workspace, sandboxed, hidden);
  const tracking: Tracking = {
    repositories: [],
    folders: new Map(),
    edited: new Set(),
    others: new Set(workspace.root === undefined ? [''] : []),
    unreadable: new Set(),
  };
  if (workspace.root !== undefined)
    await addRepository(tracking, scope, { env: user.env, folder, settings: await user.gitSettings() });

  const { repositories, folders, edited, others, unreadable } = tracking;
  const { taken, rebuilt, unkept } = await chooseLooseFiles(scope, others, {
    git: { cwd: scope.top, env: user.env },
    repositories: repositories.map(({ prefix }) => prefix),
    first: edited,
    canRead: (path, stats) => isReadable(scope.top, path, stats),
  });
  const all = [...unreadable, ...unkept].sort();
  if (sandboxed) refuseUnprotectable(scope, all);
  return {
    scope,
    repositories,
    untracked: others,
    edited,
    taken: new Map([...folders, ...taken]),
    rebuilt,
    unkept: all,
  };
}

/** What a run in this checkout could not keep, from its top. */
export async function findUnkept(workspace: Workspace, options: KeepOptions): Promise<string[]> {
  const folder = await mkdtemp(join(tmpdir(), 'farero-survey-'));
  try {
    return (await surveyCheckout(workspace, folder, options)).unkept.map(toText);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function refuseUnprotectable({ top }: Scope, unkept: string[]): void {
  // A sandbox is given its paths as text.
  const example = unkept[MAX_UNKEPT] ?? unkept.find((path) => toRaw(toText(path)) !== path);
  if (example === undefined) return;
  const message = `Files in ${top} that git does not have, such as ${toText(example)}, can be neither kept nor made read-only.`;
  throw new FareroError('refused', 'cannot-keep', message, {
    hint: 'Move them into one folder, or start the run with --worktree.',
  });
}
