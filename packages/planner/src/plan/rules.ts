import { openCommit, topOf, type Workspace } from '@farero/sandbox';
import type { PlanRules } from '@farero/workflows';
import { openRepository } from '../repository/places.ts';
import { readRules } from '../repository/read-rules.ts';

/**
 * Pins the repository's rules as they are at `projectRef`, or else at the base of a named commit, so that a change
 * cannot instruct its own reviewers. Undefined if agents are to get those of the workspace.
 */
export async function pinRules(
  workspace: Workspace,
  projectRef: string | undefined,
  warn: (text: string) => void,
): Promise<PlanRules | undefined> {
  if (projectRef === undefined && workspace.head === undefined) return undefined;
  const ref = projectRef ?? baseWithoutChange(workspace);
  if (ref === undefined) return { files: [] };
  const { commit } = await openCommit(topOf(workspace), ref);
  return { commit, ...(await readRules(await openRepository(workspace, { commit, warn }))) };
}

/** The tip of a base that has merged the change has the change's rules. */
function baseWithoutChange({ base, baseReason, mergeBase }: Workspace): string | undefined {
  return baseReason === 'before-merge' ? mergeBase : base;
}
