import { headOf, MAX_RESULT_BYTES, pageWithin } from '@farero/base';
import { branchesToApply, type RunView } from '@farero/history';
import { REPORT_PAGE, type Delegation } from '@farero/runner';

const MAX_MESSAGE_LENGTH = 1000;

/** A run that a chat started, in the shape that a run's own `list_delegations` gives a task. */
export interface ChatDelegation extends Omit<Delegation, 'status' | 'error'> {
  status: RunView['status'] | 'queued';
  error?: { kind: string; message: string };
}

export function describeRun(run: RunView): ChatDelegation {
  const { id, workflow: role, status, report, tasks, unsaved } = run;
  const page = report === undefined ? undefined : pageWithin(report, 0, REPORT_PAGE, MAX_RESULT_BYTES / 2);
  const attempt = tasks[0]?.attempts.at(-1);
  const [work] = branchesToApply(run);
  return {
    task: id,
    role,
    status,
    report: page?.text,
    nextOffset: page?.nextOffset,
    error: errorOf(run),
    changes: work && { branch: work.branch, files: work.count, apply: `farero runs apply ${id}` },
    unsaved: unsaved[0] && headOf(unsaved[0].reason, MAX_MESSAGE_LENGTH),
    source: attempt && { reviewer: { maker: attempt.maker, model: attempt.model } },
  };
}

/** A task that has no run yet, or with `failure` never got one. */
export function describeUnstarted(task: string, role: string, failure?: string): ChatDelegation {
  if (failure === undefined) return { task, role, status: 'queued' };
  const error = { kind: 'not-started', message: headOf(failure, MAX_MESSAGE_LENGTH) };
  return { task, role, status: 'failed', error };
}

function errorOf({ id, status, reason }: RunView): ChatDelegation['error'] {
  const cause = status === 'interrupted' ? { code: status, message: 'Its process has died.' } : reason;
  const isResumable = status === 'interrupted' || status === 'paused';
  const next = isResumable ? ` The user can carry it on: farero runs resume ${id}` : '';
  return cause && { kind: cause.code, message: headOf(cause.message, MAX_MESSAGE_LENGTH) + next };
}
