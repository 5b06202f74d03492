import { addAbortListener, once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { engineVersion, messageOf, setAwakeTimeout, waitAtMost } from '@farero/base';
import {
  Client,
  ProtocolError,
  SdkHttpError,
  type CallToolResult,
  type Tool,
} from '@modelcontextprotocol/client';
import prettyMs from 'pretty-ms';
import { SessionRefusal, type OpenChannel, type ServerChannel } from './channel.ts';

const HANDSHAKE_TIMEOUT_MS = 60_000;
/** Turns off the SDK's time limits, which would also count the time in which the engine is suspended. */
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };
const MAX_TOOLS = 256;
/** The first revision of MCP that has no `initialize`. */
const STATELESS_REVISION = '2026-07-28';

export interface ConnectOptions {
  /** The one root that the server is told of. */
  workspace: string;
  /** How long the server may stay silent during a request. */
  patienceMs: number;
  signal: AbortSignal;
}

/** One handshake with an MCP server, and the calls that follow it. Each error that it throws has the SDK's as its cause. */
export class Session {
  readonly tools: Tool[] = [];
  readonly #client: Client;
  readonly #channel: ServerChannel;
  readonly #idleTimeoutMs: number;

  private constructor(channel: ServerChannel, { workspace, patienceMs }: ConnectOptions, revision?: string) {
    this.#channel = channel;
    this.#idleTimeoutMs = patienceMs;
    this.#client = new Client(
      { name: 'farero', version: engineVersion },
      { capabilities: { roots: {} }, versionNegotiation: { mode: revision ? { pin: revision } : 'legacy' } },
    );
    const roots = [{ uri: pathToFileURL(workspace).href }];
    this.#client.setRequestHandler('roots/list', () => ({ roots }));
  }

  /** Tries `initialize` first: some servers that need it exit, hang or fail at the later revision's opening request. */
  static async open(openChannel: OpenChannel, options: ConnectOptions): Promise<Session> {
    const first = new Session(await openChannel(), options);
    try {
      return await first.#start(options);
    } catch (error) {
      if (first.#client.getServerCapabilities() !== undefined || !isRejection(error)) throw error;
      return new Session(await openChannel(), options, STATELESS_REVISION)
        .#start(options)
        .catch((later: unknown) => {
          throw new Error(`${messageOf(error)} With MCP ${STATELESS_REVISION}: ${messageOf(later)}`, {
            cause: later,
          });
        });
    }
  }

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  get isBroken(): boolean {
    return this.#channel.isBroken?.() ?? false;
  }

  async call(
    tool: Tool,
    input: Record<string, unknown> | undefined,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    signal.throwIfAborted();
    const pending = new AbortController();
    const listener = addAbortListener(signal, () => pending.abort());
    const giveUp = (): void =>
      pending.abort(`The call timed out after ${prettyMs(this.#idleTimeoutMs)} of silence.`);
    let cancelTimeout = setAwakeTimeout(giveUp, this.#idleTimeoutMs);
    const onprogress = (): void => {
      cancelTimeout();
      cancelTimeout = setAwakeTimeout(giveUp, this.#idleTimeoutMs);
    };
    // The input schema names the arguments that go in headers too. With an output schema, the SDK could reject a result.
    const toolDefinition = { name: tool.name, inputSchema: tool.inputSchema };
    try {
      return await this.#client.callTool(
        { name: tool.name, arguments: input },
        { ...NO_TIMEOUT, signal: pending.signal, onprogress, toolDefinition },
      );
    } catch (error) {
      const failure = this.#explain(error);
      const wasAnswered = [ProtocolError, SdkHttpError, SessionRefusal].some((kind) => error instanceof kind);
      if (!wasAnswered) failure.message = `${failure.message.replace(/\.?$/, '.')} The call may have run.`;
      throw failure;
    } finally {
      cancelTimeout();
      listener[Symbol.dispose]();
    }
  }

  /** Whether a call failed because the server does not know this session, which by MCP means that it did not run. */
  async wasForgotten(failure: unknown, signal: AbortSignal): Promise<boolean> {
    const refusal = failure instanceof Error ? failure.cause : undefined;
    if (!(refusal instanceof SessionRefusal)) return false;
    // The status alone may be the tool's own answer. Only a server that has lost the session refuses a ping too.
    return this.#client.ping({ signal }).then(
      () => false,
      (error: unknown) => error instanceof SessionRefusal && error.status === refusal.status,
    );
  }

  close(): Promise<void> {
    return this.#channel.close();
  }

  /** Closes the channel if the handshake or the listing of tools fails. */
  async #start({ patienceMs, signal }: ConnectOptions): Promise<this> {
    const limitMs = Math.min(patienceMs, HANDSHAKE_TIMEOUT_MS);
    // A signal of its own, or Node would warn of a leak once a task has more than ten servers.
    const stopped = AbortSignal.any([signal]);
    try {
      // The SDK puts no time limit on opening an event stream.
      const ready = this.#handshake(signal).then(() => true);
      if (await waitAtMost(limitMs, Promise.race([ready, once(stopped, 'abort').then(() => false)])))
        return this;
      throw new Error(`It did not answer within ${prettyMs(limitMs)}.`);
    } catch (error) {
      const failure = this.#explain(error);
      await this.close();
      throw failure;
    }
  }

  async #handshake(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    await this.#client.connect(this.#channel.transport, NO_TIMEOUT);
    if (this.#client.getServerCapabilities()?.tools === undefined) return;
    let cursor: string | undefined;
    do {
      const page = await this.#client.request({ method: 'tools/list', params: { cursor } }, NO_TIMEOUT);
      if (this.tools.length + page.tools.length > MAX_TOOLS)
        throw new Error(`It has more than ${MAX_TOOLS} tools.`);
      this.tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor);
  }

  #explain(error: unknown): Error {
    // fetch keeps the reason, such as a refused connection, in its cause.
    const cause = error instanceof Error && error.cause instanceof Error ? `: ${error.cause.message}` : '';
    const status = error instanceof SdkHttpError ? ` (HTTP ${error.status})` : '';
    return new Error(this.#channel.describeExit?.() ?? messageOf(error) + cause + status, { cause: error });
  }
}

/** Whether the server answered, and turned down the request itself. */
function isRejection(failure: unknown): boolean {
  const cause = failure instanceof Error ? failure.cause : undefined;
  return (
    cause instanceof ProtocolError || (cause instanceof SdkHttpError && [400, 404].includes(cause.status))
  );
}
