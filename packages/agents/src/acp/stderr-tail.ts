import { tailOf } from '@farero/base';
import { excerpt } from '../excerpt.ts';
import { enforceLimit, limits } from '../limits.ts';

const MAX_TAIL_CHARS = 4000;
const MAX_SKIPPED_LINE_CHARS = 500;

/** The end of an agent's standard error, which is where a crash explains itself. */
export class StderrTail {
  #text = '';
  #untaken = 0;

  add(chunk: string): void {
    this.#text = tailOf(this.#text + chunk, MAX_TAIL_CHARS);
    this.#untaken += chunk.length;
    enforceLimit(limits.stderr, this.#untaken);
  }

  /** Adds a line of standard output that was not ACP. It is most often a log that went to the wrong stream. */
  addSkipped(line: string): void {
    const newline = this.#text === '' || this.#text.endsWith('\n') ? '' : '\n';
    this.add(`${newline}[stdout] ${excerpt(line, MAX_SKIPPED_LINE_CHARS)}\n`);
  }

  /** The text as the end of a failure's message. Empty if there is none. */
  describe(): string {
    const text = this.#text.trim();
    return text && `\nIts standard error ends with:\n${text}`;
  }

  /** Returns the text added since the last call, as far as it is still kept. */
  take(): string {
    const text = this.#text.slice(Math.max(0, this.#text.length - this.#untaken));
    this.#untaken = 0;
    return text;
  }
}
