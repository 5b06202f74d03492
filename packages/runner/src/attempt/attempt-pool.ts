import type { Turn } from '@farero/workflows';
import { ToolServer } from '../tools/server.ts';
import type { AttemptHost } from './attempt-host.ts';
import { Attempt } from './attempt.ts';

/** A run's attempts: one for each task that has an agent, and those that are being stopped. */
export class AttemptPool {
  readonly #host: AttemptHost;
  readonly #tools: ToolServer;
  readonly #byTask = new Map<string, Attempt>();
  readonly #stopping = new Map<Attempt, Promise<void>>();

  constructor(host: AttemptHost) {
    this.#host = host;
    this.#tools = new ToolServer(host);
  }

  runTurn(turn: Turn): Promise<void> {
    const attempt =
      this.#byTask.get(turn.task) ?? new Attempt(this.#host, this.#tools, turn, this.#untilFree(turn));
    this.#byTask.set(turn.task, attempt);
    return attempt.runTurn(turn);
  }

  stop(task: string): void {
    const attempt = this.#byTask.get(task);
    if (attempt === undefined) return;
    this.#byTask.delete(task);
    const gone = attempt
      .stop()
      .catch((error: unknown) => this.#host.abandon(error))
      .finally(() => this.#stopping.delete(attempt));
    this.#stopping.set(attempt, gone);
  }

  /** Resolves once every agent is gone. */
  async close(): Promise<void> {
    for (const task of [...this.#byTask.keys()]) this.stop(task);
    await this.untilStopped();
    await this.#tools.close();
  }

  /** Resolves once the agents that were told to stop are gone. */
  async untilStopped(): Promise<void> {
    await Promise.all(this.#stopping.values());
  }

  /** A new attempt waits for each stopping one that could still write to the workspace, or to its conversation's files. */
  #untilFree({ conversation }: Turn): Promise<unknown> {
    const conflicting = [...this.#stopping].filter(
      ([other]) => !other.role.readOnly || other.conversation === conversation,
    );
    return Promise.all([
      this.#tools.listen(),
      this.#host.rounds.settled,
      ...conflicting.map(([, gone]) => gone),
    ]);
  }
}
