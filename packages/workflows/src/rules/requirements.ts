import type { Draft } from '../draft.ts';
import type { FailedCheck, Miss, Reason, TextRef } from '../events.ts';
import { MAX_ROUNDS } from '../limits.ts';
import { findTask, hasNews, ROOT_TASK } from '../state.ts';

/** The root has nothing outstanding. Its report ends the run, unless a requirement sends it back. */
export function offerReport(draft: Draft, report: TextRef | undefined): void {
  const { requirements, roles } = draft.plan;
  const { verdict, awaitedRoles } = draft.state;
  if (verdict === 'failure') {
    endRun(draft, report, {
      code: 'verdict',
      message: `${roles[0].selector} submitted the outcome "failure".`,
    });
    return;
  }
  const miss: Miss = {
    ...(awaitedRoles.length > 0 && { roles: awaitedRoles }),
    ...(requirements.resultSchema !== undefined && verdict === undefined && { result: true }),
  };
  if (miss.roles ?? miss.result) sendBack(draft, report, miss);
  else if (requirements.checks.length > 0) draft.emit({ type: 'check.started', task: ROOT_TASK, report });
  else endRun(draft, report);
}

export function onChecked(draft: Draft, failed: FailedCheck | undefined): void {
  const root = findTask(draft.state, ROOT_TASK);
  if (root?.phase !== 'checking' || draft.state.phase !== 'running') return;
  draft.emit({ type: 'check.ended', task: ROOT_TASK, passed: failed === undefined });
  if (failed) sendBack(draft, root.held, { check: failed });
  // A message that came meanwhile gets its turn, and the checks then run again.
  else if (!hasNews(root)) endRun(draft, root.held);
}

/** For a new owner: the last one's checks are gone with it. */
export function repeatChecks(draft: Draft): void {
  const root = findTask(draft.state, ROOT_TASK);
  if (root?.phase !== 'checking' || draft.state.phase !== 'running') return;
  draft.emit({ type: 'check.started', task: ROOT_TASK, report: root.held });
}

function sendBack(draft: Draft, report: TextRef | undefined, miss: Miss): void {
  draft.emit({ type: 'requirement.missed', task: ROOT_TASK, miss });
  if (draft.state.missCount > MAX_ROUNDS) endRun(draft, report, reasonOf(miss));
}

/** The report is kept even if the run fails: it says why. */
function endRun(draft: Draft, report: TextRef | undefined, reason?: Reason): void {
  draft.emit({ type: 'task.completed', task: ROOT_TASK, report });
  draft.emit({ type: 'run.ending', outcome: reason ? 'failed' : 'completed', reason });
}

function reasonOf({ roles, check }: Miss): Reason {
  const after = `After ${MAX_ROUNDS} more rounds`;
  if (check)
    return { code: 'check-failed', message: `${after}, \`${check.command}\` still ${check.ending}.` };
  return roles
    ? { code: 'role-missing', message: `${after}, there is still no report from ${roles.join(', ')}.` }
    : { code: 'result-missing', message: `${after}, there is still no result that fits the schema.` };
}
