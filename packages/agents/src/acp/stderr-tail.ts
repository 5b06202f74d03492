import { tailOf } from '@farero/base';
import { enforceLimit, limits } from '../limits.ts';

const MAX_TAIL_CHARS = 4000;

/** The end of an agent's standard error, which is where a crash explains itself. */
export class StderrTail {
  #text = '';
  #untaken = 0;

  get text(): string {
    return this.#text.trim();
  }

  add(chunk: string): void {
    this.#text = tailOf(this.#text + chunk, MAX_TAIL_CHARS);
    this.#untaken += chunk.length;
    enforceLimit(limits.stderr, this.#untaken);
  }

  /** Returns the text added since the last call, as far as it is still kept. */
  take(): string {
    const text = this.#text.slice(Math.max(0, this.#text.length - this.#untaken));
    this.#untaken = 0;
    return text;
  }
}
