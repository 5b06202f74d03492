import { hashText } from '@farero/store';

/** How many lines on each side may help to tell equal lines apart. */
const MAX_CONTEXT = 3;

/** A file's lines, as findings point to them. */
export class SourceLines {
  readonly count: number;
  readonly #file: string;
  /** The lines that are not blank, without their indentation, which a formatter may change. */
  readonly #texts: string[] = [];
  /** For each line, its index in `#texts`. A blank line counts as the one before it. */
  readonly #indexes: number[] = [];
  /** By width of context: the indexes at which each passage stands. */
  readonly #passages: Map<string, number[]>[] = [];

  constructor(file: string, text: string) {
    this.#file = file;
    for (const line of text.replace(/\n$/, '').split('\n')) {
      const words = line.trim().replace(/\s+/g, ' ');
      if (words !== '') this.#texts.push(words);
      this.#indexes.push(Math.max(0, this.#texts.length - 1));
    }
    this.count = this.#indexes.length;
  }

  /**
   * Names a line by its text, so that the name survives edits elsewhere. A text that the file has more than once, such
   * as `return null;`, takes in as few of its neighbours as make it unique. If none do, its turn among its equals counts.
   */
  fingerprint(line: number): string {
    const index = this.#indexes[line - 1] ?? 0;
    let width = 0;
    while (width < MAX_CONTEXT && this.#equalsOf(index, width).length > 1) width++;
    const name = [this.#file, this.#passage(index, width), this.#equalsOf(index, width).indexOf(index)];
    return hashText(JSON.stringify(name)).ref.digest.slice(0, 16);
  }

  #passage(index: number, width: number): string {
    return Array.from({ length: 2 * width + 1 }, (_, at) => this.#texts[index - width + at]).join('\n');
  }

  #equalsOf(index: number, width: number): number[] {
    this.#passages[width] ??= this.#indexPassages(width);
    return this.#passages[width].get(this.#passage(index, width)) ?? [];
  }

  #indexPassages(width: number): Map<string, number[]> {
    const passages = new Map<string, number[]>();
    for (const index of this.#texts.keys()) {
      const passage = this.#passage(index, width);
      const equals = passages.get(passage);
      if (equals) equals.push(index);
      else passages.set(passage, [index]);
    }
    return passages;
  }
}
