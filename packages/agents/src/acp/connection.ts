import {
  client,
  RequestError,
  type AgentRequestParamsByMethod,
  type ClientConnection,
  type RequestPermissionResponse,
} from '@agentclientprotocol/sdk/unstable';
import { waitAtMost } from '@farero/base';
import type { ProcessExit, RunningProcess } from '@farero/sandbox';
import type * as z from 'zod';
import { AgentError } from '../agent-error.ts';
import type { Setup } from '../profiles/profile.ts';
import { failureOfError } from './failure-of-error.ts';
import { messageStream, type StreamListeners } from './message-stream.ts';
import { parse, permissionRequest, type PermissionParams } from './schemas.ts';
import { StderrTail } from './stderr-tail.ts';

/** How long to wait for an agent's exit after its output ends, or the reverse. */
const EXIT_GRACE_MS = 1000;

interface Requests extends AgentRequestParamsByMethod {
  'session/set_model': { sessionId: string; modelId: string };
  'session/set_title': { sessionId: string; title: string };
}

export interface ConnectionOptions extends StreamListeners {
  onPermission: (params: PermissionParams) => Promise<RequestPermissionResponse>;
  failureOf: Setup['failureOf'];
}

/** An agent's process and the JSON-RPC connection to it. Whichever ends first ends the other. */
export class Connection {
  readonly stderr = new StderrTail();
  readonly #agent: RunningProcess;
  readonly #rpc: ClientConnection;
  readonly #failureOf: Setup['failureOf'];
  readonly #stderrRead: Promise<void>;
  /** Resolves with the reason for closing, once the process tree is gone. */
  readonly #ended: Promise<unknown>;

  constructor(agent: RunningProcess, options: ConnectionOptions) {
    this.#agent = agent;
    this.#failureOf = options.failureOf;
    this.#rpc = client({ name: 'farero' })
      .onRequest('session/request_permission', permissionRequest, ({ params }) =>
        options.onPermission(params).catch((error: unknown) => {
          this.abort(error);
          throw error;
        }),
      )
      .connect(
        messageStream(agent.stdin, agent.stdout, {
          ...options,
          onSkipped: (line) => this.stderr.addSkipped(line),
        }),
      );
    this.#ended = this.#rpc.closed.then(() => this.#end(this.#rpc.signal.reason));
    // Avoids an unhandled rejection. `request` and `close` still report it.
    this.#ended.catch(() => undefined);
    this.#stderrRead = this.#readStderr().catch((error: unknown) => this.abort(error));
  }

  /** Rejects with an AgentError, or with the reason that the connection was closed for. */
  async request<Method extends keyof Requests, Result>(
    method: Method,
    params: Requests[Method],
    schema: z.ZodType<Result>,
  ): Promise<Result> {
    try {
      const result: unknown = await this.#rpc.agent.request(method, params);
      return parse(schema, result ?? {}, `answer to ${method}`);
    } catch (error) {
      if (error instanceof RequestError)
        throw new AgentError(this.#failureOf?.(error) ?? failureOfError(error));
      this.abort(error);
      throw await this.#ended;
    }
  }

  /** Resolves on any answer. An agent that is alive answers a method that it does not know with an error. */
  async ping(): Promise<void> {
    await this.#rpc.agent.request('_farero/ping', {}).catch(() => undefined);
  }

  cancel(sessionId: string): Promise<void> {
    return this.#rpc.agent.notify('session/cancel', { sessionId });
  }

  /** Begins to close. What is pending rejects with `reason`. */
  abort(reason: unknown): void {
    this.#rpc.close(reason);
  }

  /** Resolves once the process tree is gone. */
  async close(reason?: unknown): Promise<void> {
    this.abort(reason);
    await this.#ended;
  }

  async #readStderr(): Promise<void> {
    for await (const chunk of this.#agent.stderr.setEncoding('utf8')) this.stderr.add(chunk as string);
  }

  async #end(reason: unknown): Promise<unknown> {
    const agent = this.#agent;
    const crashed = reason instanceof AgentError && reason.failure.kind === 'crashed';
    const exit = crashed ? await waitAtMost(EXIT_GRACE_MS, agent.exited) : undefined;
    await agent.stop();
    await waitAtMost(EXIT_GRACE_MS, this.#stderrRead);
    for (const pipe of [agent.stdin, agent.stdout, agent.stderr]) pipe.destroy();
    if (!crashed) return reason;
    return new AgentError({
      kind: 'crashed',
      message: reason.message + (exit ? describeExit(exit) : '') + this.stderr.describe(),
    });
  }
}

function describeExit({ code, signal }: ProcessExit): string {
  return signal ? `\nIt was ended by ${signal}.` : `\nIts exit code was ${String(code)}.`;
}
