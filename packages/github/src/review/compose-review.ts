import { figure, plural } from '@farero/base';
import { countWords, isFinishedReview, type FindingView, type RunView } from '@farero/history';
import type { NewReview, ReviewComment } from '../api/pull-request-api.ts';
import { describeFinding, listFinding } from './describe-finding.ts';
import { describeCaveats, describeRun, type Head } from './describe-run.ts';
import type { Anchor, Placement } from './diff-side.ts';
import { writeMark, writeMarker } from './marker.ts';
import type { SortedFindings } from './sort-out-repeats.ts';

/** GitHub takes 65,536 characters. The rest is for the headings and counts. */
const MAX_BODY_LENGTH = 64_000;
const RULE = '\n\n---\n\n';

/** The ids of the findings that stand. Each is in one list. */
export interface FindingsPosted {
  /** Comments on lines of the diff. */
  inline: string[];
  inBody: string[];
  /** An earlier review has a finding at that line which is as serious. */
  repeated: string[];
  /** The review had no room for them, and says so. A later run's review can post them. */
  leftOut: string[];
}

export function composeReview(
  run: RunView,
  head: Head,
  { fresh, repeated, reworded }: SortedFindings,
  placements: Map<FindingView, Placement>,
): { review: NewReview; findings: FindingsPosted } {
  const anchored = fresh.flatMap((finding) => {
    const anchor = placements.get(finding);
    return typeof anchor === 'object' ? [{ finding, anchor }] : [];
  });
  const inline = anchored.map(({ finding }) => finding);
  const others = fresh.filter((finding) => typeof placements.get(finding) !== 'object');
  const [caveats, about] = [describeCaveats(run, head), describeRun(run, head)];

  const room = new Room(MAX_BODY_LENGTH - caveats.join('').length - about.length);
  // Comments are listed too, so that the body alone names all that the marker does.
  const listed = room.fill(inline, listFinding);
  const full = room.fill(others, (finding) => describeFinding(finding, placements.get(finding)));
  const named = room.fill(reworded, listFinding);
  const inBody = others.slice(0, full.length);
  const leftOut = [...others.slice(full.length), ...reworded.slice(named.length)];

  const opening = [
    writeMarker(run.id, [...inline, ...inBody]),
    '### Review by farero',
    ...caveats,
    ...describeCounts(run, fresh.length, repeated.length + reworded.length),
    ...describeLeftOut(run, leftOut),
    ...list('In comments on the diff:', listed),
  ];
  const closing = [
    ...list('Like an earlier finding, in other words or at another line with the same text:', named),
    about,
  ];
  return {
    review: {
      commit_id: head.sha,
      body: [opening.join('\n\n'), ...full, closing.join('\n\n')].join(RULE),
      comments: anchored.map(({ finding, anchor }) => commentOn(anchor, describeFinding(finding, anchor))),
    },
    findings: {
      inline: idsOf(inline),
      inBody: idsOf(inBody),
      repeated: idsOf([...repeated, ...reworded.slice(0, named.length)]),
      leftOut: idsOf(leftOut),
    },
  };
}

/** The characters that are left in a review's body. */
class Room {
  #left: number;

  constructor(size: number) {
    this.#left = size;
  }

  /** The texts of the first findings. It stops at one that does not fit, so none gives way to a less serious one. */
  fill(findings: FindingView[], describe: (finding: FindingView) => string): string[] {
    const texts: string[] = [];
    for (const finding of findings) {
      const text = describe(finding);
      const size = text.length + RULE.length + writeMark(finding).length + 1;
      if (size > this.#left) break;
      this.#left -= size;
      texts.push(text);
    }
    return texts;
  }
}

function describeCounts(run: RunView, fresh: number, earlier: number): string[] {
  if (fresh + earlier === 0 && !isFinishedReview(run)) return [];
  if (run.findings.length === 0) return ['No findings.'];
  const repeats =
    earlier === 0 ? '' : ` Earlier reviews here already have ${figure(earlier)} of those that stand.`;
  return [`${countWords(run.findings)}.${repeats}`];
}

function describeLeftOut({ id }: RunView, leftOut: FindingView[]): string[] {
  if (leftOut.length === 0) return [];
  return [
    `**${plural(leftOut.length, 'finding')} did not fit in this review.** Whoever ran it can read them all with \`farero runs findings ${id}\`.`,
  ];
}

function list(heading: string, items: string[]): string[] {
  return items.length === 0 ? [] : [heading, items.join('\n')];
}

function commentOn({ path, side, first, last }: Anchor, body: string): ReviewComment {
  return { path, body, side, line: last, ...(first < last && { start_side: side, start_line: first }) };
}

function idsOf(findings: FindingView[]): string[] {
  return findings.map(({ id }) => id);
}
