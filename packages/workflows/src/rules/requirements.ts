import { nameSome, plural } from '@farero/base';
import type { Draft } from '../draft.ts';
import type { Miss, Reason, TextRef } from '../events.ts';
import { standingFrom } from '../findings.ts';
import type { Checked } from '../inputs.ts';
import { MAX_ROUNDS } from '../limits.ts';
import { findTask, hasNews, ROOT_TASK, type LiveTask, type RunState } from '../state.ts';

const MAX_FINDINGS_NAMED = 50;

/** The root has nothing outstanding. Its report ends the run, unless a requirement sends it back. */
export function offerReport(draft: Draft, report: TextRef | undefined): void {
  const { requirements, roles } = draft.plan;
  const { verdict } = draft.state;
  if (verdict === 'failure') {
    endRun(draft, report, {
      code: 'verdict',
      message: `${roles[0].selector} submitted the outcome "failure".`,
    });
    return;
  }
  const serious = requirements.reviewLast ? standingFrom(draft.state.findings ?? [], 'high') : [];
  const miss: Miss = {
    ...missingWork(draft.state),
    ...(requirements.resultSchema !== undefined && verdict === undefined && { result: true }),
    ...(serious.length > 0 && { findings: serious.slice(0, MAX_FINDINGS_NAMED) }),
  };
  if (Object.keys(miss).length > 0) sendBack(draft, report, miss);
  else if (requirements.checks.length > 0 || requirements.reviewLast)
    draft.emit({ type: 'check.started', task: ROOT_TASK, report });
  else endRun(draft, report, failingFindings(draft));
}

export function onChecked(draft: Draft, { failed, files, changedByChecks }: Checked): void {
  const root = rootInChecks(draft.state);
  if (root === undefined) return;
  draft.emit({ type: 'check.ended', task: ROOT_TASK, passed: failed === undefined });
  const { reviewLast = [] } = draft.plan.requirements;
  const unreviewed = reviewLast.filter(
    (role) => files === undefined || draft.state.reviewed?.[role] !== files,
  );
  if (failed) sendBack(draft, root.held, { check: failed });
  else if (unreviewed.length > 0) sendBack(draft, root.held, { unreviewed, changedByChecks });
  // A message that came meanwhile gets its turn, and the checks then run again.
  else if (!hasNews(root)) endRun(draft, root.held, failingFindings(draft));
}

/** A new owner starts the checks again, because they died with the last owner. */
export function repeatChecks(draft: Draft): void {
  const root = rootInChecks(draft.state);
  if (root) draft.emit({ type: 'check.started', task: ROOT_TASK, report: root.held });
}

function rootInChecks(state: RunState): LiveTask | undefined {
  const root = findTask(state, ROOT_TASK);
  return root?.phase === 'checking' && state.phase === 'running' ? root : undefined;
}

/** The members' failed tasks and missing reports. `members` is set only if no task or role can be named. */
function missingWork({ latestTasks = [], awaitedRoles, awaitsMember, isAlone }: RunState): Miss {
  const failed = latestTasks
    .filter((it) => it.failed)
    .map(({ task, role, maker }) => ({ task, role, maker }));
  const roles = awaitedRoles.filter((role) => !failed.some((it) => it.role === role));
  if (failed.length + roles.length === 0) return awaitsMember && !isAlone ? { members: true } : {};
  return { ...(failed.length > 0 && { failed }), ...(roles.length > 0 && { roles }) };
}

/** Findings that reach `failOn` fail the run at once. If the root were sent back, it would dismiss them in order to pass. */
function failingFindings({ plan, state }: Draft): Reason | undefined {
  const { failOn } = plan.requirements;
  if (failOn === undefined) return undefined;
  const count = standingFrom(state.findings ?? [], failOn).length;
  if (count === 0) return undefined;
  return {
    code: 'findings',
    message: `The run left ${plural(count, 'finding')} of ${failOn} severity or worse.`,
  };
}

function sendBack(draft: Draft, report: TextRef | undefined, miss: Miss): void {
  draft.emit({ type: 'requirement.missed', task: ROOT_TASK, miss });
  if (draft.state.missCount > MAX_ROUNDS) endRun(draft, report, reasonOf(miss));
}

/** The root's report is kept even if the run fails, since it explains the failure. */
function endRun(draft: Draft, report: TextRef | undefined, reason?: Reason): void {
  draft.emit({ type: 'task.completed', task: ROOT_TASK, report });
  draft.emit({ type: 'run.ending', outcome: reason ? 'failed' : 'completed', reason });
}

function reasonOf({ check, ...miss }: Miss): Reason {
  const after = `After ${MAX_ROUNDS} more rounds`;
  if (check)
    return { code: 'check-failed', message: `${after}, \`${check.command}\` still ${check.ending}.` };
  if (miss.failed ?? miss.roles ?? miss.members ?? miss.unreviewed ?? miss.findings)
    return { code: 'incomplete', message: `${after}, the run is still incomplete: ${missWords(miss)}.` };
  return { code: 'result-missing', message: `${after}, there is still no result that fits the schema.` };
}

export function missWords(miss: Miss): string {
  const { failed = [], roles, members, result, check, unreviewed, changedByChecks: changed, findings } = miss;
  return [
    ...failed.map(({ task, role }) => `${role} failed in ${task}`),
    roles && `no report from ${roles.join(', ')}`,
    members && 'no report from any member',
    result && 'no result',
    unreviewed && `no review of the final files by ${unreviewed.join(', ')}`,
    changed && `the checks changed ${nameSome(changed.files, changed.count)}, which git does not ignore`,
    findings && `serious findings stand: ${findings.join(', ')}`,
    check && `${check.command} ${check.ending}`,
  ]
    .filter(Boolean)
    .join('; ');
}
