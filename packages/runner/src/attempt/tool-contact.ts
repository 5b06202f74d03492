import { EventEmitter, once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { waitAtMost } from '@farero/base';

/** After this long, an agent that has connected is taken to list the tools only once it is prompted. */
const LISTING_TIMEOUT_MS = 5000;
/** How long an agent gets to take in the list. Neither protocol tells when it has. */
const SETTLE_MS = 500;

/** How far an attempt's agent has come in using the engine's MCP server. */
export class ToolContact {
  readonly #events = new EventEmitter();
  #hasConnected = false;
  #listedAt: number | undefined;
  #listedBeforeSession = false;

  get hasConnected(): boolean {
    return this.#hasConnected;
  }

  onRequest(): void {
    this.#hasConnected = true;
  }

  onListed(): void {
    this.#listedAt ??= performance.now();
    this.#events.emit('listed');
  }

  /** An agent that has listed the tools by now waited for them itself. */
  onSessionOpened(): void {
    this.#listedBeforeSession = this.#listedAt !== undefined;
  }

  /** Some agents connect in the background. If one is prompted meanwhile, its model starts the task without the tools. */
  async untilListed(signal: AbortSignal): Promise<void> {
    if (this.#hasConnected && this.#listedAt === undefined)
      await waitAtMost(LISTING_TIMEOUT_MS, once(this.#events, 'listed', { signal }));
    if (this.#listedAt === undefined || this.#listedBeforeSession) return;
    await setTimeout(Math.max(0, this.#listedAt + SETTLE_MS - performance.now()), undefined, { signal });
  }
}
