import { isDeepStrictEqual } from 'node:util';
import { SourceLines, type FindingView } from '@farero/history';
import { applyPatch, parsePatch, reversePatch, type StructuredPatch } from 'diff';

/** Lines of a pull request's diff that take a comment. */
export interface Anchor {
  path: string;
  side: 'LEFT' | 'RIGHT';
  first: number;
  last: number;
  /** They are exactly the lines that the agent saw and named, so its suggestion can replace them. */
  isExact: boolean;
}

/** `gone`: the file has no such line. It has changed since, or it was never pushed. */
export type Placement = Anchor | 'outside-diff' | 'gone';

interface FileDiff {
  path: string;
  patch: string;
  /** The file in the pull request's head. Empty if it is deleted. */
  text: string;
}

/** One side of one file's diff. */
export class DiffSide {
  readonly #path: string;
  readonly #side: Anchor['side'];
  readonly #lines: SourceLines;
  /** For each line that takes a comment, the index of its hunk. */
  readonly #hunks = new Map<number, number>();

  /** `file` is the name on this side. Undefined if the patch does not fit the text. */
  static read(file: string, side: Anchor['side'], { path, patch, text }: FileDiff): DiffSide | undefined {
    let parsed: StructuredPatch | undefined;
    try {
      [parsed] = parsePatch(patch);
    } catch {
      return undefined;
    }
    if (parsed === undefined) return undefined;
    const shown =
      side === 'RIGHT' ? text : applyPatch(text, reversePatch(parsed), { autoConvertLineEndings: false });
    return shown === false ? undefined : new DiffSide(path, side, new SourceLines(file, shown), parsed);
  }

  private constructor(path: string, side: Anchor['side'], lines: SourceLines, { hunks }: StructuredPatch) {
    this.#path = path;
    this.#side = side;
    this.#lines = lines;
    for (const [index, hunk] of hunks.entries()) {
      let number = side === 'RIGHT' ? hunk.newStart : hunk.oldStart;
      for (const text of hunk.lines.filter((line) => (side === 'RIGHT' ? /^[ +]/ : /^[ -]/).test(line))) {
        // GitHub counts an unchanged line as being on the right.
        if (side === 'RIGHT' || text.startsWith('-')) this.#hunks.set(number, index);
        number++;
      }
    }
  }

  /** A passage vouches for one line, so a range is kept only if this `isReviewed` version is the one the agent saw. */
  place({ passage, line, endLine = line }: FindingView, isReviewed: boolean): Placement {
    const start = this.#lines.locate({ line, passage });
    if (start === undefined) return 'gone';
    const isSame = isReviewed && start === line && isDeepStrictEqual(this.#lines.passage(line), passage);
    const end = isSame ? endLine : start;

    // A comment cannot span hunks, so it takes the first part of the range that is in one.
    let first = start;
    while (first <= end && !this.#hunks.has(first)) first++;
    if (first > end) return 'outside-diff';
    let last = first;
    while (last < end && this.#hunks.get(last + 1) === this.#hunks.get(first)) last++;
    return {
      path: this.#path,
      side: this.#side,
      first,
      last,
      isExact: isSame && first === line && last === endLine,
    };
  }
}
