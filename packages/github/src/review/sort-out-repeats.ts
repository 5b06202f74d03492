import type { FindingView } from '@farero/history';
import { isAtLeast, SEVERITIES, type Severity } from '@farero/workflows';
import { markOf, type Mark } from './marker.ts';

/** Each list has the most serious first. */
export interface SortedFindings {
  fresh: FindingView[];
  /** Posted before at this line, with this title. */
  repeated: FindingView[];
  /** Likely to be an earlier finding in other words. It may be a new one, so the review still names it. */
  reworded: FindingView[];
}

/**
 * Tells new findings from those that earlier reviews have. A fingerprint names only a line, so each earlier finding
 * there accounts for one finding that is no more serious. If a line had a `high` and now has a `high` and a `low`, both
 * in new words, nothing says which is the old one, and both are new.
 */
export function sortOutRepeats(findings: FindingView[], earlier: Mark[]): SortedFindings {
  const ordered = findings.toSorted(bySeverity);
  const marksAt = byFingerprint(earlier.toSorted(bySeverity));
  const [repeated, reworded] = [new Set<FindingView>(), new Set<FindingView>()];
  for (const [fingerprint, here] of byFingerprint(ordered)) {
    const marks = marksAt.get(fingerprint) ?? [];
    const inNewWords = here.filter((finding) => {
      const { title } = markOf(finding);
      const index = marks.findIndex((mark) => mark.title === title);
      if (index === -1) return true;
      if (covers(marks.splice(index, 1)[0], finding)) repeated.add(finding);
      return false;
    });
    if (inNewWords.every((finding, index) => covers(marks[index], finding)))
      for (const finding of inNewWords) reworded.add(finding);
  }
  return {
    fresh: ordered.filter((finding) => !repeated.has(finding) && !reworded.has(finding)),
    repeated: ordered.filter((finding) => repeated.has(finding)),
    reworded: ordered.filter((finding) => reworded.has(finding)),
  };
}

function covers(mark: Mark | undefined, { severity }: FindingView): boolean {
  return mark !== undefined && isAtLeast(mark.severity, severity);
}

function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

function byFingerprint<Item extends { fingerprint: string }>(items: Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(item.fingerprint);
    if (group) group.push(item);
    else groups.set(item.fingerprint, [item]);
  }
  return groups;
}
