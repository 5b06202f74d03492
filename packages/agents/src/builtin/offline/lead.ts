import { shortName } from '@farero/roles';
import { awaitAssignments, blockQuote, delegateToAll, nameOf, type Outcome } from '../shared/team.ts';
import type { Turn } from '../shared/turn.ts';
import type { Change } from './change.ts';
import { settleFindings, splitFindings, type Recorded } from './findings.ts';
import { formatReview, keyOf, parseReview, escapeText, type Finding, type Review } from './report.ts';
import { review } from './review.ts';

interface Contribution extends Review {
  member: string;
  recorded?: Recorded[];
  /** A report that the rules cannot merge. */
  quoted?: string;
}

/** Has the team review the change and merges the reports. With no team, it takes both passes itself. */
export async function leadReview(turn: Turn, change: Change): Promise<string> {
  const outcomes = await awaitAssignments(turn, await delegateToAll(turn, briefFor(change)));
  const contributions = outcomes.length > 0 ? outcomes.map(readOutcome) : await runBothPasses(turn, change);
  await settleFindings(
    turn,
    contributions.flatMap(({ recorded = [] }) => recorded),
  );
  const gaps = [...new Set(contributions.flatMap((contribution) => contribution.gaps))];
  const quotes = contributions.flatMap(({ member, quoted }) =>
    quoted === undefined ? [] : [`## Report of ${member}`, blockQuote(quoted)],
  );
  return formatReview(change, { findings: merge(contributions), gaps }, quotes);
}

function briefFor({ base }: Change): string {
  const scope = base === undefined ? 'every file (there is no commit yet)' : `what differs from ${base}`;
  return `Review ${scope}, uncommitted and untracked work included. Give each defect with its file and line.`;
}

function readOutcome(outcome: Outcome): Contribution {
  const member = escapeText(nameOf({ ...outcome, role: shortName(outcome.role) }));
  if ('problem' in outcome) {
    return { member, findings: [], gaps: [`${member} ${escapeText(outcome.problem.replace(/\s+/g, ' '))}`] };
  }
  const { recorded, report } = splitFindings(outcome.report);
  const parsed = parseReview(report);
  if (parsed !== undefined) return { member, recorded, ...parsed };
  const gap = `${member} wrote a report that fixed rules cannot merge. It is quoted below.`;
  return { member, findings: [], gaps: [gap], quoted: outcome.report };
}

async function runBothPasses(turn: Turn, change: Change): Promise<Contribution[]> {
  return [
    { member: 'added lines', ...(await review(turn, change, 'reviewer')) },
    { member: 'whole files', ...(await review(turn, change, 'skeptic')) },
  ];
}

function merge(contributions: Contribution[]): Finding[] {
  const merged = new Map<string, { finding: Finding; members: Set<string> }>();
  for (const { member, findings } of contributions) {
    for (const finding of findings) {
      const members = merged.get(keyOf(finding))?.members ?? new Set<string>();
      merged.set(keyOf(finding), { finding, members: members.add(member) });
    }
  }
  return Array.from(merged.values(), ({ finding, members }) => {
    const names = [...members].join(' and ');
    return { ...finding, credit: members.size > 1 ? `${names} agree` : `${names} only` };
  });
}
