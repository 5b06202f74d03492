import { addAbortListener, once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { engineVersion, messageOf, setAwakeTimeout, waitAtMost } from '@farero/base';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  CallToolResultSchema,
  ListRootsRequestSchema,
  ListToolsResultSchema,
  type CallToolResult,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import prettyMs from 'pretty-ms';
import type { ServerChannel } from './channel.ts';

const HANDSHAKE_TIMEOUT_MS = 60_000;
/** Turns off the SDK's time limits, which would also count the time in which the engine is suspended. */
const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };
const MAX_TOOLS = 256;

export interface ConnectOptions {
  /** The one root that the server is told of. */
  workspace: string;
  /** How long the server may stay silent during a request. */
  patienceMs: number;
  signal: AbortSignal;
}

/** The engine as the client of one MCP server. */
export class Connection {
  readonly tools: Tool[] = [];
  readonly #client = new Client({ name: 'farero', version: engineVersion }, { capabilities: { roots: {} } });
  readonly #channel: ServerChannel;
  readonly #idleTimeoutMs: number;

  private constructor(channel: ServerChannel, { workspace, patienceMs }: ConnectOptions) {
    this.#channel = channel;
    this.#idleTimeoutMs = patienceMs;
    const roots = [{ uri: pathToFileURL(workspace).href }];
    this.#client.setRequestHandler(ListRootsRequestSchema, () => ({ roots }));
  }

  /** Closes the channel if the handshake or the listing of tools fails. */
  static async open(channel: ServerChannel, options: ConnectOptions): Promise<Connection> {
    const connection = new Connection(channel, options);
    const limitMs = Math.min(options.patienceMs, HANDSHAKE_TIMEOUT_MS);
    // A signal of its own, or Node would warn of a leak once a task has more than ten servers.
    const stopped = AbortSignal.any([options.signal]);
    try {
      // The SDK puts no time limit on opening an event stream.
      const ready = connection.#handshake(options.signal).then(() => true);
      if (await waitAtMost(limitMs, Promise.race([ready, once(stopped, 'abort').then(() => false)])))
        return connection;
      throw new Error(`It did not answer within ${prettyMs(limitMs)}.`);
    } catch (error) {
      const failure = connection.#explain(error);
      await channel.close();
      throw failure;
    }
  }

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  async call(
    name: string,
    input: Record<string, unknown> | undefined,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    signal.throwIfAborted();
    // The SDK goes on listening to a signal after the answer, and would cancel a call that has ended.
    const pending = new AbortController();
    const listener = addAbortListener(signal, () => pending.abort());
    const giveUp = (): void =>
      pending.abort(`The call timed out after ${prettyMs(this.#idleTimeoutMs)} of silence.`);
    let cancelTimeout = setAwakeTimeout(giveUp, this.#idleTimeoutMs);
    const onprogress = (): void => {
      cancelTimeout();
      cancelTimeout = setAwakeTimeout(giveUp, this.#idleTimeoutMs);
    };
    try {
      return await this.#client.request(
        { method: 'tools/call', params: { name, arguments: input } },
        CallToolResultSchema,
        { ...NO_TIMEOUT, signal: pending.signal, onprogress },
      );
    } catch (error) {
      throw this.#explain(error);
    } finally {
      cancelTimeout();
      listener[Symbol.dispose]();
    }
  }

  close(): Promise<void> {
    return this.#channel.close();
  }

  async #handshake(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    await this.#client.connect(this.#channel.transport, NO_TIMEOUT);
    if (this.#client.getServerCapabilities()?.tools === undefined) return;
    let cursor: string | undefined;
    do {
      const page = await this.#client.request(
        { method: 'tools/list', params: { cursor } },
        ListToolsResultSchema,
        NO_TIMEOUT,
      );
      if (this.tools.length + page.tools.length > MAX_TOOLS)
        throw new Error(`It has more than ${MAX_TOOLS} tools.`);
      this.tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor);
  }

  #explain(error: unknown): Error {
    // fetch keeps the reason, such as a refused connection, in its cause.
    const cause = error instanceof Error && error.cause instanceof Error ? `: ${error.cause.message}` : '';
    return new Error(this.#channel.describeExit?.() ?? messageOf(error) + cause, { cause: error });
  }
}
