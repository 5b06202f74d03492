import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { OpenChannel } from './channel.ts';
import { Session, type ConnectOptions } from './session.ts';

/** The engine as the client of one MCP server. It opens a new session when a remote server has lost the last one. */
export class Connection {
  /** As the first session gave them, since an agent is told of them only once. */
  readonly tools: Tool[];
  readonly instructions: string | undefined;
  readonly #openSession: () => Promise<Session>;
  readonly #closing = new AbortController();
  /** Lost sessions stay open too: closing one would fail its other calls before they learn that they may be sent again. */
  readonly #sessions: Session[];
  #current: Session;
  #renewal: Promise<Session> | undefined;

  private constructor(first: Session, openChannel: OpenChannel, options: ConnectOptions) {
    this.tools = first.tools;
    this.instructions = first.instructions;
    this.#sessions = [first];
    this.#current = first;
    this.#openSession = () =>
      Session.open(openChannel, {
        ...options,
        signal: AbortSignal.any([options.signal, this.#closing.signal]),
      });
  }

  static async open(openChannel: OpenChannel, options: ConnectOptions): Promise<Connection> {
    return new Connection(await Session.open(openChannel, options), openChannel, options);
  }

  /** Sends the call a second time only if the server turned it away unread. */
  async call(
    tool: Tool,
    input: Record<string, unknown> | undefined,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const session = this.#current.isBroken ? await this.#replace(this.#current) : this.#current;
    try {
      return await session.call(tool, input, signal);
    } catch (error) {
      if (!(await session.wasForgotten(error, signal))) throw error;
      return (await this.#replace(session)).call(tool, input, signal);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#renewal?.catch(() => undefined);
    await Promise.all(this.#sessions.map((session) => session.close()));
  }

  /** Calls that find the same session lost share one handshake. If that fails, the next call tries again. */
  async #replace(lost: Session): Promise<Session> {
    if (lost !== this.#current) return this.#current;
    return (this.#renewal ??= this.#openSession()
      .then((session) => {
        this.#sessions.push(session);
        return (this.#current = session);
      })
      .finally(() => (this.#renewal = undefined)));
  }
}
