import { FareroError } from '@farero/base';
import { lockCheckout, type Home, type Lock } from '@farero/store';
import { hasOwnClone, type Plan } from '@farero/workflows';

/** Members of two runs would not share a write turn, so only one run at a time may have any that write. */
export function claimCheckout(home: Home, plan: Plan): Lock | undefined {
  const members = plan.roles.slice(1);
  if (plan.worktree || members.every((role) => role.readOnly || hasOwnClone(plan, role))) return undefined;
  const checkout = plan.workspace.root ?? plan.workspace.path;
  const lock = lockCheckout(home, checkout);
  if (lock !== undefined) return lock;
  throw new FareroError('refused', 'checkout-busy', `Another run has members that write in ${checkout}.`, {
    hint: 'Wait for it to end, or start a new run with --worktree. Find it with: farero runs list --status running',
  });
}
