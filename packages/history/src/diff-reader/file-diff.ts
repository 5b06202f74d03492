import { isUtf8 } from 'node:buffer';
import { figure, pageOf } from '@farero/base';
import { compareLines, toText, type CheckoutRecord, type ComparedFile } from '@farero/sandbox';
import { SourceLines } from '../findings/source-lines.ts';
import type { FindingView } from '../run-view.ts';
import type { DiffLine, DiffPage, DiffRequest } from './diff-view.ts';
import { readSides, type Sides } from './read-sides.ts';

const LINES_PER_PAGE = 1000;
const MAX_LINE_LENGTH = 2000;
const CONTEXT_LINES = 3;

/** One file's diff, with each finding on its lines. */
export class FileDiff {
  readonly #sides: Sides;
  /** Every line of both versions. */
  readonly #lines: DiffLine[] = [];
  readonly #unplaced: FindingView[] = [];

  static async read(record: CheckoutRecord, file: ComparedFile, findings: FindingView[]): Promise<FileDiff> {
    const sides = await readSides(file);
    return new FileDiff(sides, await compareLines(record, sides.before, sides.after), findings);
  }

  private constructor(sides: Sides, marked: string[], findings: FindingView[]) {
    this.#sides = sides;
    const [before, after]: [DiffLine[], DiffLine[]] = [[], []];
    for (const text of marked) {
      const line: DiffLine = { text: text.slice(1) };
      if (!text.startsWith('+')) line.before = before.push(line);
      if (!text.startsWith('-')) line.after = after.push(line);
      this.#lines.push(line);
    }
    // A finding may be about a line that the run has since replaced.
    const notAfter = place(
      findings.filter(({ deleted }) => !deleted),
      sides.after,
      after,
    );
    this.#unplaced = place([...notAfter, ...findings.filter(({ deleted }) => deleted)], sides.before, before);
  }

  page({ page: wanted, finding, whole }: DiffRequest, mask: (line: string) => string): DiffPage {
    const lines = this.#lines;
    const near = nearChanges(lines);
    const shown = whole ? [...lines.keys()] : near;
    const pages = Math.max(1, Math.ceil(shown.length / LINES_PER_PAGE));
    const ofFinding = shown.findIndex((at) => lines[at]?.findings?.some(({ id }) => id === finding));
    const page = Math.min(wanted ?? Math.floor(Math.max(0, ofFinding) / LINES_PER_PAGE), pages - 1);

    const hunks: DiffLine[][] = [];
    const onPage = shown.slice(page * LINES_PER_PAGE, (page + 1) * LINES_PER_PAGE);
    for (const [index, at] of onPage.entries()) {
      if (onPage[index - 1] !== at - 1) hunks.push([]);
      hunks.at(-1)?.push({ ...lines[at], text: cut(mask(readable(lines[at]?.text ?? ''))) });
    }
    return {
      withheld: this.#sides.withheld,
      notes: this.#sides.notes,
      added: lines.filter(({ before }) => before === undefined).length,
      removed: lines.filter(({ after }) => after === undefined).length,
      page,
      pages,
      isFolded: near.length < lines.length,
      hunks,
      unplaced: page === 0 ? this.#unplaced : [],
    };
  }
}

/** Puts findings on the lines of one version. Gives those that it does not have. */
function place(findings: FindingView[], text: string, lines: DiffLine[]): FindingView[] {
  // A passage includes the file's name, and the findings of a renamed file can have either.
  const sources = new Map<string, SourceLines>();
  return findings.filter((finding) => {
    const { file, line, endLine = line } = finding;
    const source = sources.get(file) ?? new SourceLines(file, toText(text));
    sources.set(file, source);
    const first = source.locate(finding);
    // A passage vouches for one line, so a range that has moved may no longer be what the agent meant.
    const own = first === undefined ? [] : lines.slice(first - 1, first === line ? endLine : first);
    for (const marked of own) marked.isMarked = true;
    const last = own.at(-1);
    if (last) (last.findings ??= []).push(finding);
    return last === undefined;
  });
}

/** The indexes of the lines that are changed or marked, or are near one that is. */
function nearChanges(lines: DiffLine[]): number[] {
  const near: number[] = [];
  for (const [at, { before, after, isMarked }] of lines.entries()) {
    if (before !== undefined && after !== undefined && !isMarked) continue;
    const first = Math.max(at - CONTEXT_LINES, (near.at(-1) ?? -1) + 1);
    for (let next = first; next <= at + CONTEXT_LINES && next < lines.length; next++) near.push(next);
  }
  return near;
}

/** A line that is not UTF-8 has its other bytes spelt out, since all of them would decode to the same mark. */
function readable(raw: string): string {
  if (isUtf8(Buffer.from(raw, 'latin1'))) return toText(raw);
  return raw.replace(/[\x80-\xff]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16)}`);
}

function cut(whole: string): string {
  const { text } = pageOf(whole, 0, MAX_LINE_LENGTH);
  return text === whole ? text : `${text} [… ${figure(whole.length - text.length)} more characters]`;
}
