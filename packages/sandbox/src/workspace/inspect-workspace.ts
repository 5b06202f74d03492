import { FareroError } from '@farero/base';
import { workTreeAround } from '../git/git-folders.ts';
import { askGit, complaintOf, tryGit, type Git } from '../git/git.ts';
import type { GitSetting } from '../git/settings.ts';
import { requireGitVersion } from '../git/version.ts';
import { realPathOf, statsOf } from '../paths.ts';
import { findEngineProgram } from '../process/engine-path.ts';
import type { Environment } from '../process/environment.ts';
import { detectBase, requireBase, unknownBase } from './base.ts';
import { findGitDirs, gitDirsOf } from './git-dirs.ts';
import type { Workspace } from './workspace.ts';

export interface InspectOptions {
  /** The ref to compare with. Default: the repository's default branch. */
  base?: string;
  /** Where git is found and whose git settings apply. Default: this process's. */
  env?: Environment;
  /** The git settings that apply in the folder, if the caller is reading them anyway. */
  settings?: Promise<GitSetting[]>;
}

export interface InspectedWorkspace {
  workspace: Workspace;
  warnings: string[];
}

/** Describes the folder that a run will work in. Reads refs and the index, never the content of a file. */
export async function inspectWorkspace(
  dir: string,
  { base, env = process.env, settings }: InspectOptions = {},
): Promise<InspectedWorkspace> {
  const path = realPathOf(dir);
  if (path === undefined || !statsOf(path)?.isDirectory()) {
    throw new FareroError('usage', 'no-workspace', `There is no folder ${dir}.`, {
      hint: 'Run the command in an existing folder, or name one with -C.',
    });
  }

  const [found] = await Promise.all([findRoot({ cwd: path, env }), settings]);
  if ('problem' in found) {
    if (base !== undefined) throw unknownBase(base, found.problem);
    // A repository that git will not open now may be opened later, so it is protected all the same.
    const workspace = { path, gitDirs: gitDirsOf(path) };
    return { workspace, warnings: [`There is no base to compare with: ${found.problem}.`] };
  }

  const git = { cwd: found.root, env };
  const [gitDirs, { warnings, ...history }] = await Promise.all([
    findGitDirs(git, settings),
    readHistory(git, found.commit, base),
  ]);
  return { workspace: { path, root: found.root, gitDirs, ...history }, warnings };
}

/** With the commit of HEAD, if there is one. */
async function findRoot(git: Git): Promise<{ root: string; commit?: string } | { problem: string }> {
  if (findEngineProgram('git', git.env) === undefined) return { problem: 'git is not installed' };
  const queries = ['--is-inside-git-dir', '--show-toplevel', '--quiet', '--verify', 'HEAD'];
  const [result] = await Promise.all([tryGit(git, ['rev-parse', ...queries]), requireGitVersion(git.env)]);
  const [isInGitDir, ...lines] = result.stdout.split('\n').slice(0, -1);
  if (isInGitDir === 'true') {
    throw new FareroError('refused', 'no-work-tree', `${git.cwd} is a git directory, or inside one.`, {
      hint: 'Run the command in a checkout of the repository.',
    });
  }
  const commit = result.code === 0 ? lines.pop() : undefined;
  // With 1, only HEAD failed to verify.
  if (result.code === 0 || (result.code === 1 && lines.length > 0)) {
    const root = lines.join('\n');
    // `core.worktree` can name any folder, and all of the root is shown to agents.
    if (root === workTreeAround(git.cwd)) return { root, commit };
    return { problem: `git's settings put the work tree of ${git.cwd} at ${root}` };
  }
  const complaint = complaintOf(result);
  return complaint.startsWith('not a git repository (or any')
    ? { problem: `${git.cwd} is not in a git repository` }
    : { problem: `git cannot open ${git.cwd} (${complaint})` };
}

type History = Pick<Workspace, 'commit' | 'branch' | 'base' | 'mergeBase'> & { warnings: string[] };

async function readHistory(
  git: Git,
  commit: string | undefined,
  wanted: string | undefined,
): Promise<History> {
  const [branch, base] = await Promise.all([
    askGit(git, ['branch', '--show-current']),
    wanted === undefined ? detectBase(git) : requireBase(git, wanted),
  ]);
  const known = { ...(commit && { commit }), ...(branch && { branch }), ...(base && { base: base.name }) };
  if (commit === undefined) return { ...known, warnings: ['The repository has no commit yet.'] };
  if (base === undefined) {
    return { ...known, warnings: ['No default branch was found to compare with. Name one with --base.'] };
  }

  const mergeBase = base.commit === commit ? commit : await askGit(git, ['merge-base', commit, base.commit]);
  if (mergeBase !== undefined) return { ...known, mergeBase, warnings: [] };
  const warning = `HEAD shares no history with ${base.name}. If this is a shallow clone, run: git fetch --unshallow`;
  return { ...known, warnings: [warning] };
}
