import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FareroError } from '@farero/base';
import { withTemporaryFolder } from '../../paths.ts';
import { isInside, toRaw, toText } from '../../raw-paths.ts';
import type { UserEnvironment } from '../../policy/user-environment.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { repositoriesToLock } from '../nested/locked-repositories.ts';
import { isReadable } from '../permissions.ts';
import { chooseLooseFiles, type LooseFiles } from './loose-files.ts';
import { scopeOf, type Scope } from './scope.ts';
import { addRepository, type Tracking } from './tracked-files.ts';

/** Each unkept path is a mount in every writer's sandbox. */
const MAX_UNKEPT = 500;

export interface KeepOptions {
  user: UserEnvironment;
  /** Whether its writers are confined. They then reach only the working folder, and cannot change git's state. */
  sandboxed: boolean;
  /** Folders to leave out, such as a home folder inside the checkout. */
  hidden: string[];
}

/** Which files of a checkout git has, and which have to be copied. */
export interface Survey extends LooseFiles, Pick<Tracking, 'repositories' | 'untracked' | 'edited'> {
  scope: Scope;
  /** The git data of the person's untracked repositories. Confined writers cannot change it, so it is out of scope. */
  locked: string[];
}

/** Writes the listing of each repository's index to `folder`. */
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
    untracked: new Set(workspace.root === undefined ? [''] : []),
    unreadable: new Set(),
  };
  if (workspace.root !== undefined)
    await addRepository(tracking, scope, { env: user.env, folder, settings: await user.gitSettings() });

  const { repositories, folders, edited, untracked, unreadable } = tracking;
  const { taken, rebuilt, unkept } = await chooseLooseFiles(scope, untracked, {
    git: { cwd: scope.top, env: user.env },
    repositories,
    first: edited,
    canRead: (path, stats) => isReadable(scope.top, path, stats),
  });
  const all = [...unreadable, ...unkept].sort();
  if (sandboxed) refuseUnprotectable(scope, all);
  const locked = sandboxed ? repositoriesToLock(scope, taken) : [];
  scope.excluded.push(...locked);
  return {
    scope,
    locked,
    repositories,
    untracked,
    edited,
    taken: new Map([...folders, ...taken].filter(([path]) => !locked.some((one) => isInside(one, path)))),
    rebuilt,
    unkept: all,
  };
}

/** The paths that a run in this checkout could not keep. */
export async function findUnkept(workspace: Workspace, options: KeepOptions): Promise<string[]> {
  const prefix = join(tmpdir(), 'farero-survey-');
  const survey = await withTemporaryFolder(prefix, (folder) => surveyCheckout(workspace, folder, options));
  return survey.unkept.map(toText);
}

function refuseUnprotectable({ top }: Scope, unkept: string[]): void {
  // A sandbox takes its paths as text, so it cannot protect a name that is not UTF-8.
  const example = unkept[MAX_UNKEPT] ?? unkept.find((path) => toRaw(toText(path)) !== path);
  if (example === undefined) return;
  const message = `Files in ${top} that git does not have, such as ${toText(example)}, can be neither kept nor made read-only.`;
  throw new FareroError('refused', 'cannot-keep', message, {
    hint: 'Move them into one folder, or start a run with --worktree.',
  });
}
