import { isSandboxed, POLL_MS } from '@farero/history';
import { requireSameBranch } from '@farero/planner';
import { headStampOf } from '@farero/sandbox';
import { writesInCheckout } from '@farero/workflows';
import { repeatUntil } from '../host/clock.ts';
import type { HostPort } from '../host/host-port.ts';
import { pauseOrAbandon } from '../host/pause-or-abandon.ts';

type Port = Pick<HostPort, 'run' | 'clock' | 'dispatch' | 'abandon'>;

/** Pauses a run when the person switches branch under its writers, who would go on editing another branch's files. */
export function watchBranch(host: Port, until: AbortSignal): void {
  const { run } = host;
  const { root, branch, commit } = run.plan.workspace;
  // Without a sandbox, a writer may switch branch itself.
  if (root === undefined || !writesInCheckout(run.plan) || !isSandboxed(run.plan)) return;

  let checked = branch ?? commit;
  repeatUntil(until, host.clock, POLL_MS, () => {
    // No agent works during a wait for a quota, and `CheckoutRounds` checks the branch after it.
    if (run.state.wakeAt !== undefined) return;
    const now = headStampOf(root);
    if (now === undefined || now === checked) return;
    checked = now;
    requireSameBranch(run.id, run.plan.workspace).catch((error: unknown) => {
      if (!until.aborted) pauseOrAbandon(host, error);
    });
  });
}
