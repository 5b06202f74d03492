import { randomUUID } from 'node:crypto';
import { Readable, Writable } from 'node:stream';
import {
  agent,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type AgentRequestContext,
  type LoadSessionRequest,
  type LoadSessionResponse,
  type NewSessionRequest,
  type NewSessionResponse,
  type PromptRequest,
  type PromptResponse,
  type SessionConfigOption,
} from '@agentclientprotocol/sdk/unstable';
import { messageOf } from '@farero/base';
import { applyOption, toConfigOptions, type Settings } from './config-options.ts';
import { ToolClient } from './tool-client.ts';
import { SavedTurns, type SavedTurn } from './saved-turns.ts';
import { textUpdate, Turn, type TurnContext } from './turn.ts';

/** A built-in agent's own behaviour. `Memory` is plain JSON. */
export interface BuiltinAgent<Memory> {
  name: string;
  settings(): Settings;
  /** `memory` is what the last finished turn returned, even in another process. */
  takeTurn(turn: Turn, memory: Memory | undefined): Promise<Memory>;
}

interface Session<Memory> extends TurnContext {
  turnCount: number;
  memory?: Memory;
  turn?: AbortController;
}

/** Speaks ACP for `builtin` on standard input and output, until the input ends. */
export async function serve<Memory>(builtin: BuiltinAgent<Memory>): Promise<void> {
  const handler = new SessionHandler(builtin, process.env.FARERO_STATE_DIR);
  const input = Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>;
  await agent({ name: builtin.name })
    .onRequest('initialize', () => ({
      protocolVersion: PROTOCOL_VERSION,
      agentCapabilities: { loadSession: handler.canLoadSessions, mcpCapabilities: { http: true } },
    }))
    .onRequest('session/new', ({ params }) => handler.create(params))
    .onRequest('session/load', (request) => handler.load(request))
    .onRequest('session/set_config_option', ({ params }) => {
      const { settings } = handler.find(params.sessionId);
      applyOption(settings, params);
      return { configOptions: toConfigOptions(settings) };
    })
    .onRequest('session/prompt', (request) => handler.prompt(request))
    .onNotification('session/cancel', ({ params }) => handler.find(params.sessionId).turn?.abort())
    .connect(ndJsonStream(Writable.toWeb(process.stdout), input)).closed;
  // An open connection to the engine's tools would keep the process alive.
  process.exit(0);
}

class SessionHandler<Memory> {
  readonly #builtin: BuiltinAgent<Memory>;
  readonly #saved: SavedTurns<Memory> | undefined;
  readonly #sessions = new Map<string, Session<Memory>>();

  constructor(builtin: BuiltinAgent<Memory>, stateDir: string | undefined) {
    this.#builtin = builtin;
    this.#saved = stateDir === undefined ? undefined : new SavedTurns(stateDir);
  }

  get canLoadSessions(): boolean {
    return this.#saved !== undefined;
  }

  find(id: string): Session<Memory> {
    const session = this.#sessions.get(id);
    if (session === undefined) throw RequestError.sessionNotFound(id);
    return session;
  }

  async create(params: NewSessionRequest): Promise<NewSessionResponse> {
    const sessionId = randomUUID();
    await this.#saved?.create(sessionId);
    return { sessionId, configOptions: this.#open(sessionId, params, []) };
  }

  async load({ params, client }: AgentRequestContext<LoadSessionRequest>): Promise<LoadSessionResponse> {
    const { sessionId } = params;
    if (this.#saved === undefined) throw RequestError.sessionNotFound(sessionId);
    const turns = await this.#saved.load(sessionId);
    const history = turns.flatMap(({ prompt, messages }) => [
      textUpdate('user_message_chunk', prompt),
      ...messages.map((message) => textUpdate('agent_message_chunk', message)),
    ]);
    for (const update of history) await client.notify('session/update', { sessionId, update });
    return { configOptions: this.#open(sessionId, params, turns) };
  }

  async prompt({ params, client, signal }: AgentRequestContext<PromptRequest>): Promise<PromptResponse> {
    const session = this.find(params.sessionId);
    const prompt = params.prompt.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n\n');
    const cancellation = (session.turn = new AbortController());
    signal.addEventListener('abort', () => cancellation.abort());
    const turn = new Turn(session, client, prompt, cancellation.signal);
    try {
      const memory = await this.#builtin.takeTurn(turn, session.memory);
      turn.signal.throwIfAborted();
      const { id, turnCount, cost } = session;
      await this.#saved?.save(id, turnCount, { prompt, messages: turn.messages, memory, cost });
      session.turnCount += 1;
      session.memory = memory;
      return { stopReason: 'end_turn', usage: turn.tokens };
    } catch (error) {
      if (turn.signal.aborted) return { stopReason: 'cancelled' };
      throw error instanceof RequestError ? error : RequestError.internalError(undefined, messageOf(error));
    }
  }

  #open(
    id: string,
    { cwd, mcpServers }: NewSessionRequest | LoadSessionRequest,
    turns: SavedTurn<Memory>[],
  ): SessionConfigOption[] {
    const settings = this.#builtin.settings();
    const tools = new ToolClient(mcpServers);
    const { memory, cost } = turns.at(-1) ?? {};
    this.#sessions.set(id, { id, cwd, settings, tools, turnCount: turns.length, memory, cost });
    return toConfigOptions(settings);
  }
}
