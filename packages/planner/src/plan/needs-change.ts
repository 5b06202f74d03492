import { FareroError, shellWord } from '@farero/base';
import { isSandboxed } from '@farero/history';
import { hasChange, type MissingBase } from '@farero/sandbox';
import type { Plan } from '@farero/workflows';

/** Why a template with `needsChange` must not start, if it must not: it would see no change, and report that all is well. */
export async function findMissingChange(
  plan: Plan,
  missingBase: MissingBase | undefined,
): Promise<FareroError | undefined> {
  if (!plan.template.needsChange) return undefined;
  if (missingBase)
    return new FareroError('refused', 'no-base', missingBase.message, { hint: missingBase.hint });
  if (await differsFrom(plan, plan.workspace.mergeBase)) return undefined;
  const { base = 'the base', head = 'HEAD', commit = head } = plan.workspace;
  // A pull request's ref is not in the person's repository.
  const parent = `${plan.pullRequest ? commit : head}~1`;
  return new FareroError(
    'refused',
    'no-change',
    `${plan.workflow} needs a change, and nothing differs from ${base}.`,
    {
      hint: `Start a run with another base, such as --base ${shellWord(parent)} for the last commit, or with a change: --head REF, or --pr N.`,
    },
  );
}

/** The value of `uncommitted` for a plan that is about to start. */
export async function findUncommitted(plan: Plan): Promise<true | undefined> {
  if (!plan.findings || plan.workspace.head !== undefined) return undefined;
  if (plan.continues && plan.uncommitted) return true;
  return (await differsFrom(plan, plan.workspace.commit)) || undefined;
}

function differsFrom(plan: Plan, commit: string | undefined): Promise<boolean> {
  // A machine that only starts runs on Temporal needs no sandbox.
  return hasChange(plan.workspace, commit, isSandboxed(plan) && plan.engine === undefined);
}
