import { nameSome } from '@farero/base';
import { isSandboxed, recordOf } from '@farero/history';
import {
  beginRound,
  findUnkept,
  requireProtectableGit,
  type KeepOptions,
  type UserEnvironment,
} from '@farero/sandbox';
import { asFullDisk, type Home } from '@farero/store';
import { writesInCheckout, type Plan } from '@farero/workflows';

/** With no sandbox, even a read-only role could write there. A run on Temporal works in a worker's own checkout. */
export function canChangeCheckout(plan: Plan): boolean {
  return plan.engine !== 'temporal' && (writesInCheckout(plan) || !(plan.worktree || isSandboxed(plan)));
}

interface KeepContext {
  user: UserEnvironment;
  onWarning?: (warning: string) => void;
}

/** Keeps a copy of the checkout for `runs undo`, if the run could change it. Gives the paths that it could not copy. */
export async function keepCheckout(
  home: Home,
  run: string,
  plan: Plan,
  context: KeepContext,
): Promise<Plan['unkept']> {
  if (!canChangeCheckout(plan)) return undefined;
  await refuseExposedHooks(plan, context);
  const unkept = await beginRound(recordOf(home, run, plan), optionsOf(home, plan, context)).catch(
    (error: unknown) => {
      throw asFullDisk(home, error) ?? error;
    },
  );
  return warnOfUnkept(plan, unkept, context);
}

/** What `keepCheckout` would give now. */
export async function previewUnkept(home: Home, plan: Plan, context: KeepContext): Promise<Plan['unkept']> {
  if (!canChangeCheckout(plan) || !writesInCheckout(plan)) return undefined;
  await refuseExposedHooks(plan, context);
  return warnOfUnkept(plan, await findUnkept(plan.workspace, optionsOf(home, plan, context)), context);
}

async function refuseExposedHooks(plan: Plan, { user }: KeepContext): Promise<void> {
  if (isSandboxed(plan)) await requireProtectableGit(plan.workspace, user);
}

function optionsOf(home: Home, plan: Plan, { user }: KeepContext): KeepOptions {
  return { user, sandboxed: isSandboxed(plan), hidden: [home.folder] };
}

function warnOfUnkept(plan: Plan, unkept: string[], { onWarning }: KeepContext): Plan['unkept'] {
  if (unkept.length === 0 || !writesInCheckout(plan)) return undefined;
  const names = nameSome(unkept);
  onWarning?.(
    isSandboxed(plan)
      ? `Read-only for this run, since it is too large to keep or cannot be read: ${names}`
      : `Too large to keep or unreadable, and with no sandbox nothing stops a writer from changing it: ${names}`,
  );
  return unkept;
}
