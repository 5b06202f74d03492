import { randomUUID } from 'node:crypto';
import { RUN_STOPPED } from '@farero/runner';
import type { Text } from '@farero/store';
import type { Reply } from '@farero/workflows';
import type { Mirror } from '../mirror/mirror.ts';
import type { Message, LeaseId } from '../protocol.ts';
import type { Server } from '../server.ts';

/** Sends a worker's messages to the workflow as signals, and reads the replies in the history. */
export class WorkflowChannel {
  readonly #server: Server;
  readonly #mirror: Mirror;
  readonly #lease: LeaseId;
  readonly #waiting = new Map<string, (reply: Reply) => void>();
  #sent: Promise<unknown> = Promise.resolve();
  #isOpen = true;

  constructor(server: Server, mirror: Mirror, lease: LeaseId) {
    this.#server = server;
    this.#mirror = mirror;
    this.#lease = lease;
  }

  get isLeaseOver(): boolean {
    return this.#mirror.hasLeaseEnded(this.#lease.stint);
  }

  /** Messages arrive in order. After one fails, no other is sent. */
  async send(body: Pick<Message, 'input' | 'queue'>, texts?: Text[]): Promise<Reply> {
    if (!this.#isOpen) return RUN_STOPPED;
    const { run, stint } = this.#lease;
    const id = randomUUID();
    const reply = new Promise<Reply>((resolve) => this.#waiting.set(id, resolve));
    await (this.#sent = this.#sent.then(() => this.#server.send(run, { id, stint, ...body }, texts)));
    return reply;
  }

  /** Calls `onPage` after each page of history is stored, and before its replies resolve. */
  async listen(onPage: () => void, signal: AbortSignal): Promise<void> {
    try {
      while (!this.isLeaseOver) {
        const entries = await this.#mirror.read(signal);
        onPage();
        for (const { answers } of entries) if (answers) this.#reply(answers.message, answers.reply);
      }
    } finally {
      this.#isOpen = false;
      for (const id of this.#waiting.keys()) this.#reply(id, RUN_STOPPED);
    }
  }

  #reply(id: string, reply: Reply): void {
    this.#waiting.get(id)?.(reply);
    this.#waiting.delete(id);
  }
}
