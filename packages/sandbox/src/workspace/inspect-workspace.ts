import { FareroError } from '@farero/base';
import { hasGit } from '../git/exec-git.ts';
import { workTreeAround } from '../git/git-folders.ts';
import { currentBranch, gitErrorOf, tryGit, type Git } from '../git/git.ts';
import { readAllSettings, type GitSetting } from '../git/settings.ts';
import { requireGitVersion } from '../git/version.ts';
import { realPathOf, statsOf } from '../paths.ts';
import type { Environment } from '../process/environment.ts';
import type { Head } from './base-candidates.ts';
import { unknownBase } from './base.ts';
import { chooseBase, type BaseRequest } from './choose-base.ts';
import { findGitDirs, gitDirsOf } from './git-dirs.ts';
import { noBaseBecause, type MissingBase } from './missing-base.ts';
import { resolveHead, unknownHead } from './named-head.ts';
import type { Workspace } from './workspace.ts';

export interface InspectOptions extends BaseRequest {
  /** A ref to describe, in place of the checkout's HEAD and files. */
  head?: string;
  /** Where git is found and whose git settings apply. Default: this process's. */
  env?: Environment;
  /** The git settings that apply in the folder, if the caller is reading them anyway. */
  settings?: Promise<GitSetting[]>;
}

export interface InspectedWorkspace {
  workspace: Workspace;
  /** Set if the change cannot be told from the rest of the files. One of the warnings says so too. */
  missingBase?: MissingBase;
  warnings: string[];
}

/** Describes the folder that a run will work in. Reads refs and the index, never the content of a file. */
export async function inspectWorkspace(
  dir: string,
  { env = process.env, settings, head: ref, ...request }: InspectOptions = {},
): Promise<InspectedWorkspace> {
  const path = realPathOf(dir);
  if (path === undefined || !statsOf(path)?.isDirectory()) {
    throw new FareroError('usage', 'no-workspace', `There is no folder ${dir}.`, {
      hint: 'Run the command in an existing folder, or name one with -C.',
    });
  }

  const here = { cwd: path, env };
  const [found, known] = await Promise.all([findRoot(here), settings ?? readAllSettings(here)]);
  if ('problem' in found) {
    if (ref !== undefined) throw unknownHead(ref, found.problem);
    if (request.base !== undefined) throw unknownBase(request.base, found.problem);
    // A repository that git will not open now may be opened later, so it is protected all the same.
    const workspace = { path, gitDirs: gitDirsOf(path) };
    const hint = 'Only a checkout that git can open has a change to review.';
    const missingBase = noBaseBecause(found.problem, hint);
    return { workspace, missingBase, warnings: [missingBase.message] };
  }

  const { root, ...current } = found;
  const git = { cwd: root, env };
  const head = ref === undefined ? current : await resolveHead(git, ref, path);
  const [gitDirs, { comparison, missingBase, warnings }] = await Promise.all([
    findGitDirs(git, known),
    chooseBase(git, head, known, request),
  ]);
  const position = ref === undefined ? head : { commit: head.commit, head: ref };
  const workspace = { path, root, gitDirs, ...position, ...comparison };
  if (missingBase === undefined) return { workspace, warnings };
  return { workspace, missingBase, warnings: [...warnings, `${missingBase.message} ${missingBase.hint}`] };
}

/** The top of the work tree, with the commit and the branch of HEAD if it has them. */
async function findRoot(git: Git): Promise<({ root: string } & Partial<Head>) | { problem: string }> {
  if (!hasGit(git.env)) return { problem: 'git is not installed' };
  const queries = ['--is-inside-git-dir', '--show-toplevel', '--quiet', '--verify', 'HEAD'];
  const [result, branch] = await Promise.all([
    tryGit(git, ['rev-parse', ...queries]),
    currentBranch(git),
    requireGitVersion(git.env),
  ]);
  const [isInGitDir, ...lines] = result.stdout.split('\n').slice(0, -1);
  if (isInGitDir === 'true') {
    throw new FareroError('refused', 'no-work-tree', `${git.cwd} is a git directory, or inside one.`, {
      hint: 'Run the command in a checkout of the repository.',
    });
  }
  const commit = result.code === 0 ? lines.pop() : undefined;
  // Exit code 1 with output means that HEAD has no commit yet.
  if (result.code === 0 || (result.code === 1 && lines.length > 0)) {
    const root = lines.join('\n');
    // `core.worktree` can name any folder, and all of the root is shown to agents.
    if (root === workTreeAround(git.cwd))
      return { root, ...(commit && { commit }), ...(branch && { branch }) };
    return { problem: `git's settings put the work tree of ${git.cwd} at ${root}` };
  }
  const complaint = gitErrorOf(result);
  return complaint.startsWith('not a git repository (or any')
    ? { problem: `${git.cwd} is not in a git repository` }
    : { problem: `git cannot open ${git.cwd} (${complaint})` };
}
