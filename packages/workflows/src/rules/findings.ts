import type { Draft } from '../draft.ts';
import { findingId, findingIndex, type FindingState } from '../findings.ts';
import type { FindingReport, FindingVerdict } from '../inputs.ts';
import { MAX_FINDINGS } from '../limits.ts';
import { hasWriter } from '../plan.ts';
import { refuse, type Reply } from '../reply.ts';
import { ROOT_TASK, type LiveTask } from '../state.ts';

/** The engine names the role and the model, so that no agent can claim another's agreement. */
export function reportFinding(
  draft: Draft,
  task: LiveTask,
  { place, severity, words }: FindingReport,
): Reply {
  const count = draft.state.findings?.length ?? 0;
  if (count >= MAX_FINDINGS)
    return refuse(
      'too-many-findings',
      `A run holds ${MAX_FINDINGS} findings. Put any others in your report.`,
    );
  const [finding, model] = [findingId(count), task.attempt?.model.model ?? ''];
  draft.emit({
    type: 'finding.reported',
    task: task.id,
    finding,
    role: task.role,
    model,
    place,
    severity,
    words,
  });
  return { finding };
}

export function settleFinding(draft: Draft, { finding, verdict, of, reason }: FindingVerdict): Reply {
  const { findings = [] } = draft.state;
  if ([finding, of ?? finding].some((id) => findings[findingIndex(id)] === undefined)) {
    const known = findings.length === 0 ? 'It has none.' : `The last is ${findingId(findings.length - 1)}.`;
    return refuse('unknown-finding', `The run has no such finding. Their ids are f1, f2 and so on. ${known}`);
  }
  if ((verdict === 'duplicate') !== (of !== undefined))
    return refuse('bad-value', 'Give "of" with the verdict "duplicate", and with no other.');
  // Between a run and its follow-up, the person may have changed the checkout.
  const { continues, workspace } = draft.plan;
  if (
    verdict === 'fixed' &&
    !hasWriter(draft.plan) &&
    (continues === undefined || workspace.head !== undefined)
  )
    return refuse('bad-value', 'Nothing can change the files in this run, so nothing has been fixed.');
  const problem = of === undefined ? undefined : whyNoDuplicate(findings, finding, of);
  if (problem !== undefined) return refuse('bad-value', problem);
  draft.emit({ type: 'finding.settled', task: ROOT_TASK, finding, verdict, of, reason });
  return { finding };
}

function whyNoDuplicate(findings: FindingState[], finding: string, of: string): string | undefined {
  const original = findings[findingIndex(of)];
  if (of === finding) return 'A finding cannot repeat itself.';
  if (original?.of !== undefined) return `${of} is itself settled as a duplicate of ${original.of}.`;
  // Otherwise a fix that did not work would vanish along with the finding that says so.
  if (original?.status === 'fixed')
    return `${of} is settled as fixed. If ${finding} shows that it is not, confirm ${of} first.`;
  return undefined;
}
