import { FareroError } from '@farero/base';
import { lockCheckout, type Home, type Lock } from '@farero/store';
import type { Plan } from '@farero/workflows';

/** Members of two runs would not share a write turn, so only one run at a time may have any that write. */
export function claimCheckout(home: Home, { roles: [, ...members], workspace }: Plan): Lock | undefined {
  if (members.every((role) => role.readOnly)) return undefined;
  const checkout = workspace.root ?? workspace.path;
  const lock = lockCheckout(home, checkout);
  if (lock !== undefined) return lock;
  throw new FareroError('refused', 'checkout-busy', `Another run has members that write in ${checkout}.`, {
    hint: 'Wait for it to end, or use another checkout. Find it with: farero runs list --status running',
  });
}
