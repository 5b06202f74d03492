import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '@farero/base';
import type { Passage } from '@farero/workflows';

/** A line such as `}` or `);` says nothing about where it is. */
const HAS_WORDS = /[\p{L}\p{N}]/u;

/** A file's lines, as findings point to them. Indentation is ignored, and a blank line stands for the line above it. */
export class SourceLines {
  readonly count: number;
  readonly #file: string;
  readonly #lines: Line[] = [];
  #numbersByDigest: Map<string, number[]> | undefined;

  constructor(file: string, content: string) {
    const occurrences = new Map<string, number>();
    let before = '';
    for (const given of content.replace(/\n$/, '').split('\n')) {
      const text = given.trim().replace(/\s+/g, ' ');
      const previous = this.#lines.at(-1);
      if (text === '' && previous) {
        this.#lines.push(previous);
        continue;
      }
      occurrences.set(text, (occurrences.get(text) ?? 0) + 1);
      this.#lines.push({ text, occurrence: occurrences.get(text) ?? 1, before, after: '' });
      if (HAS_WORDS.test(text)) before = text;
    }
    let after = '';
    for (const line of new Set(this.#lines.toReversed())) {
      line.after = after;
      if (HAS_WORDS.test(line.text)) after = line.text;
    }
    this.#file = file;
    this.count = this.#lines.length;
  }

  /** Names a line by its text, and by which occurrence of that text it is. It survives edits elsewhere. */
  fingerprint(number: number): string {
    const { text, occurrence } = this.#line(number);
    return digest([this.#file, text, occurrence], 16);
  }

  passage(number: number): Passage {
    const { before, after } = this.#line(number);
    return { line: this.#lineDigest(number), before: digest(before, 6), after: digest(after, 6) };
  }

  /** Where a finding's first line is in this version. It is looked up by its passage, and never trusted by its number. */
  locate({ line, passage }: { line: number; passage: Passage }): number | undefined {
    if (line <= this.count && isDeepStrictEqual(this.passage(line), passage)) return line;
    this.#numbersByDigest ??= groupBy(this.#nonBlankNumbers(), (number) => this.#lineDigest(number));
    const alike = this.#numbersByDigest.get(passage.line) ?? [];
    return findSamePlace(
      passage,
      alike.map((number) => ({ ...this.passage(number), number })),
    )?.number;
  }

  #nonBlankNumbers(): number[] {
    return this.#lines.flatMap((line, index) => (line === this.#lines[index - 1] ? [] : index + 1));
  }

  #lineDigest(number: number): string {
    return digest([this.#file, this.#line(number).text], 12);
  }

  #line(number: number): Line {
    const line = this.#lines[number - 1];
    if (line === undefined) throw new Error(`${this.#file} has no line ${number}.`);
    return line;
  }
}

interface Line {
  text: string;
  occurrence: number;
  /** The nearest lines that have words. */
  before: string;
  after: string;
}

/**
 * Of passages with the same line as `wanted`, the one that is the same place: it shares a neighbour, and more of them
 * than any other does. `return null;` in another function shares none, and a line added above it leaves one.
 */
export function findSamePlace<Candidate extends Passage>(
  wanted: Passage,
  candidates: Candidate[],
): Candidate | undefined {
  const sharing = (count: number): Candidate[] =>
    candidates.filter(
      ({ before, after }) => Number(before === wanted.before) + Number(after === wanted.after) === count,
    );
  const both = sharing(2);
  const best = both.length > 0 ? both : sharing(1);
  return best.length === 1 ? best[0] : undefined;
}

function digest(value: unknown, length: number): string {
  return hash('sha256', JSON.stringify(value)).slice(0, length);
}
