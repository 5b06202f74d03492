import { enforceLimit, limits } from '../limits.ts';

/** Counts all that an agent sends, whatever the engine makes of it, so that no kind of message can go on for ever. */
export class TrafficCounter {
  #bytes = 0;
  #requests = 0;
  /** The size of each request that is not done with, oldest first. Its answer may be as large, and waits in memory. */
  readonly #open: number[] = [];
  #openSize = 0;

  beginTurn(): void {
    this.#bytes = this.#requests = 0;
  }

  async *count(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
    for await (const chunk of chunks) {
      enforceLimit(limits.output, (this.#bytes += chunk.length));
      yield chunk;
    }
  }

  openRequest(size: number): void {
    enforceLimit(limits.requests, ++this.#requests);
    enforceLimit(limits.openRequests, (this.#openSize += size));
    this.#open.push(size);
  }

  /** Once an answer has left this process. */
  closeRequest(): void {
    this.#openSize -= this.#open.shift() ?? 0;
  }
}
