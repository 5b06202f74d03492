import { randomUUID } from 'node:crypto';
import { RUN_STOPPED } from '@farero/runner';
import type { Text } from '@farero/store';
import type { Reply } from '@farero/workflows';
import type { Mirror } from '../mirror/mirror.ts';
import type { Message, LeaseId } from '../protocol.ts';
import type { Server } from '../server.ts';

/** A worker's line to a run's workflow: messages go as signals, and replies come back in the history. */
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

  /** Whether the workflow has taken the run from this worker. */
  get isSuperseded(): boolean {
    return this.#mirror.isPast(this.#lease.stint);
  }

  /** Messages arrive in the order of the calls. After one has failed, no other is sent. */
  async send(body: Pick<Message, 'input' | 'queue'>, texts?: Text[]): Promise<Reply> {
    if (!this.#isOpen) return RUN_STOPPED;
    const { run, stint } = this.#lease;
    const id = randomUUID();
    const reply = new Promise<Reply>((resolve) => this.#waiting.set(id, resolve));
    await (this.#sent = this.#sent.then(() => this.#server.send(run, { id, stint, ...body }, texts)));
    return reply;
  }

  /** Calls `onNews` after each page is stored, and before its replies are given. */
  async listen(onPage: () => void, signal: AbortSignal): Promise<void> {
    try {
      while (!this.isSuperseded) {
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
