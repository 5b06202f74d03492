import { randomUUID } from 'node:crypto';
import type { AgentContext, SessionUpdate, ToolCall, Usage } from '@agentclientprotocol/sdk/unstable';
import { messageOf } from '@farero/base';
import type { EngineToolInput, EngineToolName } from '../../engine-tools.ts';
import type { Settings } from './config-options.ts';
import type { ToolClient } from './tool-client.ts';

export interface TurnContext {
  id: string;
  cwd: string;
  settings: Settings;
  tools: ToolClient;
  /** US dollars so far: ACP reports cost as a running total. */
  cost?: number;
}

export type Action = Pick<ToolCall, 'title' | 'kind' | 'rawInput'>;

export class Turn {
  readonly prompt: string;
  readonly signal: AbortSignal;
  readonly cwd: string;
  readonly model: string;
  readonly messages: string[] = [];
  tokens: Usage | undefined;
  readonly #session: TurnContext;
  readonly #client: AgentContext;

  constructor(session: TurnContext, client: AgentContext, prompt: string, signal: AbortSignal) {
    this.prompt = prompt;
    this.signal = signal;
    this.cwd = session.cwd;
    this.model = session.settings.model.value;
    this.#session = session;
    this.#client = client;
  }

  async say(text: string): Promise<void> {
    this.messages.push(text);
    await this.#send(textUpdate('agent_message_chunk', text));
  }

  hasTool(tool: EngineToolName): Promise<boolean> {
    return this.#session.tools.has(tool, this.signal);
  }

  /** Throws a `ToolError` if the engine refuses. */
  callTool<Name extends EngineToolName>(tool: Name, args: EngineToolInput<Name>): Promise<unknown> {
    return this.callAnyTool(tool, args);
  }

  /** For a script, whose tool names and arguments only the engine checks. */
  callAnyTool(tool: string, args: Record<string, unknown>): Promise<unknown> {
    const action: Action = { title: tool, kind: 'other', rawInput: args };
    return this.showAsToolCall(action, () => this.#session.tools.call(tool, args, this.signal));
  }

  async showAsToolCall<Result>(
    action: Action,
    work: (toolCallId: string) => Promise<Result>,
  ): Promise<Result> {
    const toolCallId = randomUUID();
    const end = (status: 'completed' | 'failed', rawOutput: unknown): Promise<void> =>
      this.#send({ sessionUpdate: 'tool_call_update', toolCallId, status, rawOutput });

    await this.#send({ sessionUpdate: 'tool_call', toolCallId, status: 'in_progress', ...action });
    try {
      const result = await work(toolCallId);
      await end('completed', result);
      return result;
    } catch (error) {
      await end('failed', messageOf(error));
      throw error;
    }
  }

  async isPermitted(toolCallId: string, action: Action): Promise<boolean> {
    const { outcome } = await this.#client.request('session/request_permission', {
      sessionId: this.#session.id,
      toolCall: { toolCallId, ...action },
      options: [
        { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
        { optionId: 'reject', name: 'Reject', kind: 'reject_once' },
      ],
    });
    return outcome.outcome === 'selected' && outcome.optionId === 'allow';
  }

  async reportUsage(used: { inputTokens: number; outputTokens: number; cost?: number }): Promise<void> {
    const inputTokens = (this.tokens?.inputTokens ?? 0) + used.inputTokens;
    const outputTokens = (this.tokens?.outputTokens ?? 0) + used.outputTokens;
    this.tokens = { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens };
    if (used.cost === undefined) return;

    const amount = (this.#session.cost = (this.#session.cost ?? 0) + used.cost);
    // `used` and `size` describe a context window, and there is none.
    await this.#send({ sessionUpdate: 'usage_update', used: 0, size: 0, cost: { amount, currency: 'USD' } });
  }

  #send(update: SessionUpdate): Promise<void> {
    return this.#client.notify('session/update', { sessionId: this.#session.id, update });
  }
}

/** A whole message. Its own id keeps a client from joining it to the one before. */
export function textUpdate(kind: 'user_message_chunk' | 'agent_message_chunk', text: string): SessionUpdate {
  return { sessionUpdate: kind, messageId: randomUUID(), content: { type: 'text', text } };
}
