import { FareroError } from '@farero/base';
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
  if (await hasChange(plan.workspace, isSandboxed(plan) && plan.engine === undefined)) return undefined;
  const { base = 'the base' } = plan.workspace;
  return new FareroError(
    'refused',
    'no-change',
    `${plan.workflow} needs a change, and nothing differs from ${base}.`,
    {
      hint: 'Name another base, such as --base HEAD~1 for the last commit. Or name a change: --head REF, or --pr N.',
    },
  );
}
