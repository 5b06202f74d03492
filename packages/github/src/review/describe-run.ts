import { figure } from '@farero/base';
import { isFinishedReview, type RunView } from '@farero/history';
import { costFigure, modelKey } from '@farero/workflows';
import { name } from './describe-finding.ts';
import { isOfCommit } from './reviewed-version.ts';

const MAX_MODELS = 20;

/** The pull request's head, and whether the run's commit is a merge of it. */
export interface Head {
  sha: string;
  isMerged: boolean;
}

/** What a reader must know before trusting the review. A reason's message stays out, since it may name local files. */
export function describeCaveats(run: RunView, head: Head): string[] {
  const { status, reason, plan } = run;
  const ending = status === 'cancelled' ? 'was cancelled' : `failed with ${name(reason?.code ?? status)}`;
  return [
    ...(isFinishedReview(run)
      ? []
      : [
          `**This review is incomplete:** its run ${ending}. What it does not mention may never have been looked at.`,
        ]),
    ...(plan.simulate ? ['**The agents were simulated.** No model has read this change.'] : []),
    ...(plan.uncommitted === true || (run.changes?.count ?? 0) > 0
      ? ['**The reviewed files had uncommitted changes,** which may hide a defect of this pull request.']
      : []),
    ...(reason?.code === 'verdict' && isFinishedReview(run)
      ? ["**The team's verdict is that the change does not pass.**"]
      : []),
    ...(plan.workspace.commit === head.sha || head.isMerged
      ? []
      : [
          `**This is not a review of the pull request's head, ${short(head.sha)}.** It looked at ${describeCommit(run)}. A comment is attached only where the head has the same line.`,
        ]),
  ];
}

/** What was reviewed, by which models, and at what cost. */
export function describeRun(run: RunView, head: Head): string {
  const reported = run.tasks.flatMap(({ role, status, attempts }) => {
    const last = attempts.at(-1);
    return last
      ? [`${name(role)} on ${name(modelKey(last))}${status === 'completed' ? '' : ` (${status})`}`]
      : [];
  });
  const models = [...new Set(reported)];
  const more = models.length > MAX_MODELS ? ` and ${figure(models.length - MAX_MODELS)} more` : '';
  const merge = head.isMerged ? `, a merge of ${short(head.sha)}` : '';
  return [
    `Run ${name(run.id)} of ${name(run.plan.workflow)} looked at ${describeCommit(run)}${merge}.`,
    `Models: ${models.slice(0, MAX_MODELS).join(', ') || 'none'}${more}.`,
    `Cost: ${costFigure(run.usage)}.`,
  ].join(' ');
}

function describeCommit({ plan }: RunView): string {
  const { commit } = plan.workspace;
  if (commit === undefined) return 'files of no commit';
  return isOfCommit(plan) ? short(commit) : `a checkout of ${short(commit)}`;
}

function short(commit: string): string {
  return name(commit.slice(0, 12));
}
