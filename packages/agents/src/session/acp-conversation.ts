import { confirmsModel } from '@farero/roles';
import type { RunningProcess } from '@farero/sandbox';
import { readCompactionNotice } from '../acp/compaction-notice.ts';
import { Connection } from '../acp/connection.ts';
import type { SessionNotification } from '../acp/schemas.ts';
import { AgentError } from '../agent-error.ts';
import type { Conversation, ConversationOptions, Reply } from '../conversation.ts';
import { excerpt } from '../excerpt.ts';
import type { Setup } from '../profiles/profile.ts';
import { PromptInstructions } from './prompt-instructions.ts';
import { selectAskingMode } from './select-mode.ts';
import { checkModel, reportedModel, selectModel } from './select-model.ts';
import { SessionConfig } from './session-config.ts';
import { startSession } from './start-session.ts';
import type { TokenCount } from '../usage/token-count.ts';
import { UsageMeter } from '../usage/usage-meter.ts';
import { CANCELLED } from '../turn/decide-permission.ts';
import { Turn } from '../turn/turn.ts';

const MAX_NOTICE_CHARS = 4000;

/** One session with one agent process. It takes prompts once `start` has resolved. */
export class AcpConversation implements Conversation {
  session: string;
  resumed = false;
  readonly #options: ConversationOptions;
  readonly #setup: Setup;
  readonly #connection: Connection;
  #usage: UsageMeter;
  #config: SessionConfig | undefined;
  #isReady = false;
  #instructions = new PromptInstructions('');
  #turn: Turn | undefined;
  #closing: { reason: unknown; done: Promise<void> } | undefined;

  constructor(agent: RunningProcess, options: ConversationOptions, setup: Setup) {
    this.session = options.resume ?? '';
    this.#options = options;
    this.#setup = setup;
    this.#usage = new UsageMeter(options, setup.metering, options.resume !== undefined);
    this.#connection = new Connection(agent, {
      failureOf: setup.failureOf,
      onActivity: options.onActivity,
      onUpdate: (notification) => this.#receive(notification),
      onNotification: (method, params) => {
        this.#usage.onNotification(method, params);
        const failure = setup.onExtension?.(method, params);
        if (failure) throw new AgentError(failure);
        this.#checkSwitch(setup.switchedModel?.(params));
      },
      onPermission: async (params) => (await this.#turn?.permit(params)) ?? CANCELLED,
    });
    options.signal.addEventListener('abort', this.#onAbort);
  }

  get confirmedModel(): string | null {
    return this.#config === undefined ? null : reportedModel(this.#config);
  }

  async start(): Promise<void> {
    this.#options.signal.throwIfAborted();
    const started = await startSession(this.#connection, this.#options, this.#setup);
    this.#options.onSessionOpened?.();
    this.session = started.sessionId;
    this.resumed = started.resumed;
    this.#instructions = new PromptInstructions(started.forPrompts, this.#options.provider);
    if (!started.resumed) this.#usage = new UsageMeter(this.#options, this.#setup.metering, false);
    this.#config = new SessionConfig(this.#connection, started);
    if (this.#options.provider.profile === undefined) await selectAskingMode(this.#config);
    const { model } = this.#options;
    const wanted = this.#setup.provides?.effort ? { ...model, effort: undefined } : model;
    await selectModel(this.#config, { ...this.#options, model: wanted });
    this.#isReady = true;
  }

  async prompt(text: string): Promise<Reply> {
    if (this.#turn) throw new Error('A conversation runs one turn at a time.');
    this.#throwIfClosed();
    this.#options.onEntry({ type: 'prompt', text });
    this.#usage.beginTurn();
    const session = {
      id: this.session,
      setup: this.#setup,
      usage: this.#usage,
      instructions: this.#instructions,
    };
    this.#turn = new Turn(this.#connection, session, text, this.#options);
    try {
      return await this.#turn.result;
    } finally {
      this.#turn = undefined;
      this.#usage.endTurn();
      this.#recordStderr();
      // If the conversation was closed, the reason for that replaces the turn's own result or error.
      this.#throwIfClosed();
    }
  }

  countRelayed(tokens: TokenCount): void {
    if (!this.#closing) this.#usage.onRelayed(tokens);
  }

  close(): Promise<void> {
    return this.#close(new AgentError({ kind: 'rejected', message: 'The conversation was closed.' }));
  }

  // Ignored here, because `close` returns the same promise and so reports the failure.
  readonly #onAbort = (): void => void this.#close(this.#options.signal.reason).catch(() => undefined);

  #close(reason: unknown): Promise<void> {
    this.#closing ??= { reason, done: this.#stop(reason) };
    return this.#closing.done;
  }

  async #stop(reason: unknown): Promise<void> {
    this.#options.signal.removeEventListener('abort', this.#onAbort);
    await this.#turn?.cancel();
    await this.#connection.close(reason);
    await this.#turn?.result.catch(() => undefined);
    this.#recordStderr();
  }

  #throwIfClosed(): void {
    if (this.#closing) throw this.#closing.reason;
  }

  #receive({ sessionId, update: sent }: SessionNotification): void {
    if (sessionId !== this.session) return;
    const update = readCompactionNotice(sent);
    this.#usage.onUpdate(update);
    this.#instructions.observe(update);
    if (update.sessionUpdate === 'config_option_update') {
      this.#config?.observe(update);
      if (this.#config && this.#isReady) checkModel(this.#config, this.#options);
    } else if (update.sessionUpdate === 'notice') {
      const text = [update.title, update.description].filter(Boolean).join('\n');
      this.#options.onEntry({ type: 'warning', text: excerpt(text, MAX_NOTICE_CHARS) });
    } else {
      this.#turn?.receive(update);
    }
  }

  #checkSwitch(answering: string | undefined): void {
    const { model } = this.#options.model;
    if (answering === undefined || confirmsModel(model, answering)) return;
    const message = `The agent was asked for ${model}, but its provider answered with ${answering}.`;
    throw new AgentError({ kind: 'model-mismatch', message }, answering);
  }

  #recordStderr(): void {
    const text = this.#connection.stderr.take();
    if (text.trim() !== '') this.#options.onEntry({ type: 'stderr', text });
  }
}
