import type { Turn } from '@farero/workflows';
import type { Host } from '../host/host.ts';
import { ToolServer } from '../tools/server.ts';
import { Attempt } from './attempt.ts';

/** The agents that a run has at work. */
export class AttemptPool {
  readonly #host: Host;
  readonly #tools: ToolServer;
  readonly #working = new Map<string, Attempt>();
  readonly #leaving = new Map<Attempt, Promise<void>>();

  constructor(host: Host) {
    this.#host = host;
    this.#tools = new ToolServer(host);
  }

  runTurn(turn: Turn): Promise<void> {
    const attempt =
      this.#working.get(turn.task) ?? new Attempt(this.#host, this.#tools, turn, this.#handover(turn));
    this.#working.set(turn.task, attempt);
    return attempt.take(turn);
  }

  stop(task: string): void {
    const attempt = this.#working.get(task);
    if (attempt === undefined) return;
    this.#working.delete(task);
    const gone = attempt
      .stop()
      .catch((error: unknown) => this.#host.abandon(error))
      .finally(() => this.#leaving.delete(attempt));
    this.#leaving.set(attempt, gone);
  }

  /** Resolves once every agent is gone. */
  async dismiss(): Promise<void> {
    for (const task of [...this.#working.keys()]) this.stop(task);
    await this.untilStopped();
    await this.#tools.close();
  }

  /** Resolves once the agents that were told to stop are gone. */
  async untilStopped(): Promise<void> {
    await Promise.all(this.#leaving.values());
  }

  /** A process that is still being ended could yet write to the workspace, or to the conversation's files. */
  #handover({ conversation }: Turn): Promise<unknown> {
    const inTheWay = [...this.#leaving].filter(
      ([other]) => !other.role.readOnly || other.conversation === conversation,
    );
    return Promise.all([
      this.#tools.listen(),
      this.#host.rounds.settled,
      ...inTheWay.map(([, gone]) => gone),
    ]);
  }
}
