// A plan names its workspace by path. These checks make sure that the path still holds the same repository and branch.
import { statSync } from 'node:fs';
import { FareroError, shellWord } from '@farero/base';
import { inspectWorkspace, readHead, realPathOf, topOf, type Head, type Workspace } from '@farero/sandbox';
import { writesInCheckout, type Plan } from '@farero/workflows';

/**
 * Every run needs the repository, since clones and frozen copies borrow its objects. The branch matters only if the run
 * writes in the checkout.
 */
export async function requireWorkspaceToResume(id: string, plan: Plan): Promise<void> {
  const head = await requireSameRepository(
    id,
    isApartFromCheckout(plan) ? atTop(plan.workspace) : plan.workspace,
  );
  if (head && writesInCheckout(plan) && !isOnSameBranch(plan.workspace, head))
    throw otherBranch(id, plan.workspace, head, `runs resume ${id}`);
}

/** For a run whose writers are at work in the checkout. A new branch at the run's own commit has changed no file. */
export async function requireSameBranch(id: string, workspace: Workspace): Promise<void> {
  const head = await requireSameRepository(id, workspace);
  if (head === undefined || isOnSameBranch(workspace, head)) return;
  if (head.commit !== workspace.commit || head.isRebasing)
    throw otherBranch(id, workspace, head, `runs resume ${id}`);
}

/** The workspace for a follow-up or a fix of run `id`. It may be on a newer branch that contains the run's commit. */
export async function workspaceToContinue(
  id: string,
  plan: Plan,
  warn: (text: string) => void,
  command = `runs continue ${id} TEXT`,
): Promise<Workspace> {
  if (isApartFromCheckout(plan)) return requireSameFiles(id, plan.workspace);
  const before = plan.workspace;
  const head = await requireSameRepository(id, before);
  if (head && !isOnSameBranch(before, head)) {
    if (!canContinue(head)) throw otherBranch(id, before, head, command);
    warn(`${describeMove(id, before, head)} The follow-up works there.`);
  }
  const { workspace, warnings } = await inspectWorkspace(before.path, { earlier: before });
  for (const warning of warnings) warn(warning);
  return workspace;
}

/** For a new run on the files of run `id`, which do not depend on what is checked out. */
export async function requireSameFiles(id: string, workspace: Workspace): Promise<Workspace> {
  await requireSameRepository(id, atTop(workspace));
  return workspace;
}

function isApartFromCheckout({ worktree, workspace }: Plan): boolean {
  return worktree || workspace.head !== undefined;
}

/** Such a run needs only the repository's top folder. A switch of branch may have removed its subfolder. */
function atTop(workspace: Workspace): Workspace {
  return { ...workspace, path: topOf(workspace) };
}

/** Returns undefined for a run that began outside a repository. */
async function requireSameRepository(id: string, workspace: Workspace): Promise<Head | undefined> {
  const { path, root } = workspace;
  const hint = 'Put the original back there and give the command again, or start a new run.';
  const real = realPathOf(path);
  if (real !== path || !statSync(path).isDirectory()) {
    const fate = real === undefined || real === path ? 'is gone' : `now leads to ${real}`;
    throw new FareroError('refused', 'no-workspace', `Run ${id} worked in ${path}, which ${fate}.`, { hint });
  }
  if (root === undefined) return undefined;
  const head = await readHead(workspace, root);
  if (!('problem' in head)) return head;
  throw new FareroError('refused', 'other-repository', `Run ${id} worked in ${path}, but ${head.problem}.`, {
    hint,
  });
}

/** Compares branches by name, so that commits can be added or amended. A detached HEAD may only move forward. */
function isOnSameBranch({ branch }: Workspace, head: Head): boolean {
  return head.branch === branch && (branch !== undefined || head.containsCommit);
}

function canContinue({ containsCommit, isRebasing }: Head): boolean {
  return containsCommit && !isRebasing;
}

function describeMove(id: string, before: Workspace, head: Head): string {
  const was = before.branch ? `on branch ${before.branch}` : `at commit ${before.commit?.slice(0, 12) ?? ''}`;
  const now = head.branch
    ? `on branch ${head.branch}`
    : head.isRebasing
      ? 'in a rebase'
      : 'at a detached HEAD';
  return `Run ${id} worked ${was}, and ${topOf(before)} is now ${now}.`;
}

function otherBranch(id: string, before: Workspace, head: Head, command: string): FareroError {
  const git = `git -C ${shellWord(topOf(before))}`;
  const target = before.branch ? shellWord(before.branch) : `--detach ${before.commit ?? ''}`;
  const steps = [
    head.isRebasing
      ? `Finish or abort the rebase: ${git} rebase --continue, or --abort.`
      : `Go back: ${git} switch ${target}.`,
    `Then: farero ${command}`,
  ];
  const hint = canContinue(head)
    ? `${steps.join(' ')}. Or go on where it is now: farero runs continue ${id} "Go on"`
    : steps.join(' ');
  return new FareroError('refused', 'other-branch', describeMove(id, before, head), { hint });
}
