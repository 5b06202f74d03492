// How the terminal, the console, the summary and the exports speak of findings. Each still escapes what agents wrote.
// In a browser bundle, `@farero/history` resolves to this file.
import { plural } from '@farero/base';
import { shortName } from '@farero/roles';
import { bySeverity, SEVERITIES, stands, VERDICTS } from '@farero/workflows';
import type { FindingView, RunView } from '../run-view.ts';

/** The findings that stand, the most serious first. */
export function standingFindings(findings: FindingView[]): FindingView[] {
  return findings.filter(stands).sort(bySeverity);
}

/** Duplicates are left out, since they show in who raised the finding that they repeat. */
export function closedFindings(findings: FindingView[]): FindingView[] {
  return findings.filter(({ status }) => status === 'dismissed' || status === 'fixed');
}

export function placeWords({ file, line, endLine, deleted }: FindingView): string {
  return `${file}:${line}${endLine === undefined ? '' : `-${endLine}`}${deleted ? ' (deleted)' : ''}`;
}

export function raisedByWords({ raisedBy }: FindingView): string {
  // The offline agent's models have the names of their roles.
  const names = raisedBy.map(({ role, model }) => [...new Set([shortName(role), model])].join(' on '));
  return names.join(', ');
}

/** Such as "2 findings stand (1 high, 1 low); 1 dismissed, 2 duplicates". */
export function countWords(findings: FindingView[]): string {
  const standing = findings.filter(stands);
  const severities = SEVERITIES.flatMap((severity) => {
    const { length } = standing.filter((finding) => finding.severity === severity);
    return length === 0 ? [] : `${length} ${severity}`;
  });
  const others = VERDICTS.flatMap((verdict) => {
    const { length } = findings.filter((finding) => finding.status === verdict && !stands(finding));
    return length === 0 ? [] : verdict === 'duplicate' ? plural(length, verdict) : `${length} ${verdict}`;
  });
  const head =
    standing.length === 0
      ? 'No finding stands'
      : `${plural(standing.length, 'finding')} ${standing.length === 1 ? 'stands' : 'stand'} (${severities.join(', ')})`;
  return others.length === 0 ? head : `${head}; ${others.join(', ')}`;
}

/**
 * Whether the team got to the end of its review. A run that failed for what it found did. A root that submits a failure
 * with no finding to show for it may have been unable to review.
 */
export function isFinishedReview({
  status,
  reason,
  findings,
}: Pick<RunView, 'status' | 'reason'> & { findings: Parameters<typeof stands>[0][] }): boolean {
  if (reason?.code === 'verdict') return findings.some(stands);
  return status === 'completed' || reason?.code === 'findings';
}
