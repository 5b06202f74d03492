import { FareroError } from '@farero/base';
import {
  CommitFetcher,
  inspectWorkspace,
  type InspectedWorkspace,
  type UserEnvironment,
} from '@farero/sandbox';
import type { Plan } from '@farero/workflows';
import type { PlanOptions } from './plan-options.ts';

/** The commit that a run is about, and the refs that give what this commit must not decide. */
export type RunInput = Pick<PlanOptions, 'head' | 'base' | 'projectRef'> &
  Pick<Plan, 'pullRequest'> & {
    /** True if `base` is the pull request's own, and not one that the person gave. */
    isOwnBase?: boolean;
  };

export async function resolveInput(
  folder: string,
  options: PlanOptions,
  warn: (text: string) => void,
): Promise<RunInput> {
  const { head, pr, base, projectRef, engine } = options;
  if (head === undefined && pr === undefined) return { base, projectRef };
  if (head !== undefined && pr !== undefined) {
    throw new FareroError('usage', 'conflicting-flags', '--pr and --head each name the commit to work on.', {
      hint: 'Leave one of them out.',
    });
  }
  if (engine === 'temporal') {
    throw new FareroError('usage', 'conflicting-flags', 'A run on Temporal cannot take --head or --pr.', {
      hint: 'Check that commit out and start the run there, or leave out --engine temporal.',
    });
  }
  const input =
    pr === undefined
      ? { head, base, projectRef }
      : await (await import('./pull-request.ts')).resolvePullRequest(folder, pr, options, warn);
  await CommitFetcher.around(folder)?.fetchFiles([input.projectRef]);
  return input;
}

export async function inspectInput(
  folder: string,
  { head, base, pullRequest, isOwnBase }: RunInput,
  user: UserEnvironment,
): Promise<InspectedWorkspace> {
  const inspected = await inspectWorkspace(folder, { head, base, settings: user.gitSettings() });
  if (head === undefined) return inspected;
  const workspace = { ...inspected.workspace };
  await CommitFetcher.around(folder)?.fetchFiles([workspace.commit, workspace.mergeBase, workspace.base]);
  if (pullRequest) workspace.head = `refs/pull/${pullRequest.number}/head`;
  if (isOwnBase) workspace.baseReason = 'pull-request';
  return { ...inspected, workspace };
}
