import { isDeepStrictEqual } from 'node:util';
import type { ParsedLine } from './parse-line.ts';

const MAX_SENT = 16;

/** Tells a message that follows stray output from the agent's log of its own traffic, such as `sent {"jsonrpc":...}`. */
export class EchoFilter {
  /** The latest messages to the agent. */
  readonly #sent: unknown[] = [];
  /** The last message, unless it was an echo. */
  #previous: ParsedLine | undefined;

  addSent(line: string): void {
    if (this.#sent.push(JSON.parse(line)) > MAX_SENT) this.#sent.shift();
  }

  /** Call it for every message, in order. */
  isEcho(line: ParsedLine): boolean {
    const previous = this.#previous;
    const isLogPair = previous !== undefined && (previous.stray === '') !== (line.stray === '');
    const isEcho =
      (isLogPair && isDeepStrictEqual(previous.message, line.message)) ||
      (line.stray !== '' && this.#sent.some((sent) => isDeepStrictEqual(sent, line.message)));
    this.#previous = isEcho ? undefined : line;
    return isEcho;
  }
}
