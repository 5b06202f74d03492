import { FareroError } from '@farero/base';
import type { RunView } from '../run-view.ts';

/** An empty list from a run that could not report a finding would look like a clean review. */
export function requireFindings({ id, plan, findings }: RunView): RunView['findings'] {
  if (plan.findings) return findings;
  throw new FareroError('refused', 'findings-off', `Run ${id} had no tools for findings.`, {
    hint: `Read its report: farero runs show ${id}. Or start a run with --findings.`,
  });
}
