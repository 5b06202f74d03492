import type { FindingView } from '@farero/history';
import type { RunEvent } from '@farero/workflows';

/** What a reviewer says of a line. No finding's words hold another's. */
export function wordsAt(line: number): { title: string; detail: string } {
  return { title: `Defect ${line} here`, detail: `Line ${line} breaks` };
}

/** After any kill, the journal has each call that was answered: `lines` were reported, and `settled` are ids. */
export function checkAcknowledged(events: RunEvent[], lines: string[], settled: string[]): string[] {
  const stored = events.flatMap((event) =>
    event.type === 'finding.reported' ? String(event.place.line) : [],
  );
  const verdicts = events.flatMap((event) => (event.type === 'finding.settled' ? event.finding : []));
  return [
    ...[...new Set(lines)].flatMap((line) => {
      const count = stored.filter((other) => other === line).length;
      return count === 1 ? [] : `The finding on line ${line} was acknowledged, and is stored ${count} times.`;
    }),
    ...[...new Set(settled)]
      .filter((id) => !verdicts.includes(id))
      .map((id) => `The verdict on ${id} was acknowledged, and is not stored.`),
  ];
}

/** The ended run has one finding for each of `lines`, with its own words and the verdict that its id was given. */
export function checkFindings(
  findings: FindingView[],
  lines: number[],
  verdicts: Map<string, string>,
): string[] {
  return [
    ...lines.flatMap((line) => {
      const count = findings.filter((one) => one.line === line && one.detail === wordsAt(line).detail).length;
      return count === 1 ? [] : `The run has ${count} findings for line ${line}.`;
    }),
    ...findings
      .filter(({ id, status }) => status !== verdicts.get(id))
      .map(({ id, status }) => `${id} is ${status}, and not ${verdicts.get(id) ?? 'absent'}.`),
  ];
}

/** The pull request has one review, with each confirmed finding once and no other. */
export function checkReviews(
  reviews: { body?: string; comments: { body: string }[] }[],
  findings: FindingView[],
): string[] {
  const [review] = reviews;
  if (review === undefined || reviews.length > 1) return [`The pull request has ${reviews.length} reviews.`];
  const text = [review, ...review.comments].map(({ body }) => body).join('\n');
  return findings.flatMap(({ id, detail, status }) => {
    const count = text.split(detail).length - 1;
    return count === (status === 'confirmed' ? 1 : 0)
      ? []
      : `${id} is ${status}, and was posted ${count} times.`;
  });
}
