import { groupBy } from '@farero/base';
import { findSamePlace, type FindingView } from '@farero/history';
import { bySeverity, isAtLeast, type Passage } from '@farero/workflows';
import { markOf, writePassage, type Mark } from './marker.ts';

/** Each list has the most serious first. */
export interface SortedFindings {
  fresh: FindingView[];
  /** Posted before at this line, with this title. */
  repeated: FindingView[];
  /** Likely to be an earlier finding in other words, or at a line that has moved far. It may be a new one, so the review still names it. */
  reworded: FindingView[];
}

/**
 * Tells new findings from those that earlier reviews have. Models word a finding anew each time, so each earlier
 * finding at a place accounts for one finding there that is no more serious. If a line had a `high` and now has a `high`
 * and a `low`, both in new words, nothing says which is the old one, and both are new.
 */
export function sortOutRepeats(findings: FindingView[], earlier: Mark[]): SortedFindings {
  const ordered = findings.toSorted(bySeverity);
  const findingsAt = groupBy(ordered, ({ passage }) => writePassage(passage));
  const places = groupBy(
    Array.from(findingsAt.values()).flatMap(([first]) => first?.passage ?? []),
    ({ line }) => line,
  );
  const marksAt = groupBy(
    earlier.toSorted(bySeverity).flatMap((mark) => locate(mark, places.get(mark.passage.line) ?? [])),
    ({ place }) => place,
  );
  const [repeated, reworded] = [new Set<FindingView>(), new Set<FindingView>()];
  for (const [place, here] of findingsAt) {
    const marks = marksAt.get(place) ?? [];
    const inNewWords = here.filter((finding) => {
      const { title } = markOf(finding);
      const index = marks.findIndex((mark) => mark.isCertain && mark.title === title);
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

/** With only the text in common, the line may have moved, or the same mistake may have been made elsewhere. */
function locate(mark: Mark, withSameText: Passage[]): (Mark & { place: string; isCertain: boolean })[] {
  const same = findSamePlace(mark.passage, withSameText);
  const likely = same ?? (withSameText.length === 1 ? withSameText[0] : undefined);
  return likely ? [{ ...mark, place: writePassage(likely), isCertain: same !== undefined }] : [];
}

function covers(mark: Mark | undefined, { severity }: FindingView): boolean {
  return mark !== undefined && isAtLeast(mark.severity, severity);
}
