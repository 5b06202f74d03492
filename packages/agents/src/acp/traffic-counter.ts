import { enforceLimit, limits } from '../limits.ts';

/** Counts everything that an agent sends, even what is ignored, so that no kind of message escapes the limits. */
export class TrafficCounter {
  #bytes = 0;
  #requests = 0;
  #skippedLines = 0;
  /** The sizes of unanswered requests, oldest first. An answer may be as large, and waits in memory. */
  readonly #open: number[] = [];
  #openSize = 0;

  beginTurn(): void {
    this.#bytes = this.#requests = this.#skippedLines = 0;
  }

  async *count(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
    for await (const chunk of chunks) {
      enforceLimit(limits.output, (this.#bytes += chunk.length));
      yield chunk;
    }
  }

  skipLine(): void {
    enforceLimit(limits.skippedLines, ++this.#skippedLines);
  }

  openRequest(size: number): void {
    enforceLimit(limits.requests, ++this.#requests);
    enforceLimit(limits.openRequests, (this.#openSize += size));
    this.#open.push(size);
  }

  /** Call it once an answer has been written. */
  closeRequest(): void {
    this.#openSize -= this.#open.shift() ?? 0;
  }
}
