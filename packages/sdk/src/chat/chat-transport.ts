import { addAbortListener } from 'node:events';
import { PassThrough } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

/** Stdio that stays open at the end of stdin, since a script that pipes its requests in does not have the answers yet. */
export class ChatTransport extends StdioServerTransport {
  /** Resolves once no more requests will come, and those that came have reached their handlers. */
  readonly left: Promise<void>;
  #leave = (): void => undefined;

  constructor(signal: AbortSignal) {
    super(process.stdin.pipe(new PassThrough(), { end: false }));
    this.left = new Promise((resolve) => (this.#leave = () => void setImmediate(resolve)));
    process.stdin.once('end', this.#leave).once('error', this.#leave);
    addAbortListener(signal, this.#leave);
  }

  override close(): Promise<void> {
    process.stdin.unpipe();
    this.#leave();
    return super.close();
  }
}
