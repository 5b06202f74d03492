import { once } from 'node:events';
import type { RequestPermissionResponse } from '@agentclientprotocol/sdk/unstable';
import { waitAtMost } from '@farero/base';
import type { FailureKind } from '@farero/workflows';
import type { Connection } from '../acp/connection.ts';
import { promptResponse, type PermissionParams, type SessionUpdate } from '../acp/schemas.ts';
import { AgentError } from '../agent-error.ts';
import type { ConversationOptions, Reply } from '../conversation.ts';
import { excerpt } from '../excerpt.ts';
import type { Setup } from '../profiles/profile.ts';
import type { PromptInstructions } from '../session/prompt-instructions.ts';
import type { UsageMeter } from '../usage/usage-meter.ts';
import { CommandPinger } from './command-pinger.ts';
import { CANCELLED, decidePermission } from './decide-permission.ts';
import { permissionEntry } from './tool-call.ts';
import { TurnLog } from './turn-log.ts';

/** How long an agent has to answer a cancel, which lets it save its session and report what it used. */
const CANCEL_GRACE_MS = 500;

/** An agent that stops at this many refusals in a row, with no call that works between them, will not get further. */
const MAX_CONTINUES_IN_A_ROW = 10;
const MAX_CONTINUES = 50;
/** After this many the turn is left to run, and the instructions top the next turn's prompt. */
const MAX_REMINDERS = 5;

const CONTINUE_PROMPT =
  'Permission for that was refused. Nobody interrupted you: carry on with your task without it.';

const REMINDER_PROMPT =
  'Your conversation may have been compacted. Carry on with your task by your instructions above. ' +
  'If it is done, give your whole report again. If you are waiting for reports or an answer, end your turn.';

/** Agents run a prompt that begins like this as a command of their own, such as `/extensions install`. */
const LIKE_A_COMMAND = /^\s*[/$]/;

const FAILURE_BY_STOP_REASON = new Map<string, FailureKind>([
  ['refusal', 'refusal'],
  ['max_tokens', 'cut-off'],
  // The agent's own limit on steps, or its guard against loops, cut the work short. Another model may need fewer.
  ['max_turn_requests', 'cut-off'],
]);

/** The parts of a session that outlast its turns. */
interface Session {
  id: string;
  setup: Setup;
  usage: UsageMeter;
  instructions: PromptInstructions;
}

/** One prompt, and everything that the agent does until it answers. */
export class Turn {
  readonly result: Promise<Reply>;
  readonly #connection: Connection;
  readonly #sessionId: string;
  readonly #options: ConversationOptions;
  readonly #setup: Setup;
  readonly #usage: UsageMeter;
  readonly #instructions: PromptInstructions;
  readonly #log: TurnLog;
  readonly #pinger: CommandPinger;
  /** Aborted once nothing more may be granted, which withdraws the requests still being decided. */
  readonly #granting = new AbortController();
  readonly #withdrawn = once(this.#granting.signal, 'abort').then(() => undefined);
  /** Whether a permission was refused since the agent was last prompted. */
  #refused = false;
  /** How often it was told to carry on since a tool call last completed. */
  #continuesInARow = 0;
  #continues = 0;
  /** Whether the agent has, since it was last prompted, gone on without its instructions, and was cancelled for that. */
  #uninstructed: 'working' | 'cancelled' | undefined;
  #reminders = 0;
  /** Whether it was reminded after it had ended its turn by itself, which is done only once. */
  #wasAskedAgain = false;

  constructor(
    connection: Connection,
    { id, setup, usage, instructions }: Session,
    text: string,
    options: ConversationOptions,
  ) {
    this.#instructions = instructions;
    this.#usage = usage;
    this.#setup = setup;
    this.#connection = connection;
    this.#sessionId = id;
    this.#options = options;
    this.#log = new TurnLog(options);
    this.#pinger = new CommandPinger(connection, options.idleTimeoutMs);
    this.result = this.#run(text);
  }

  receive(update: SessionUpdate): void {
    if ('toolCallId' in update) {
      if (update.status === 'completed') this.#continuesInARow = 0;
      this.#log.addToolCall(update, update.sessionUpdate === 'tool_call');
    } else if ('content' in update && update.content.type === 'text') {
      const id = update.messageId ?? undefined;
      const isMessage = update.sessionUpdate === 'agent_message_chunk' && !this.#setup.isSummary?.(id);
      this.#log.addText(isMessage ? 'message' : 'thought', update.content.text ?? '', id);
    } else if (update.sessionUpdate === 'plan') {
      this.#log.addPlanUpdate();
    } else if (update.sessionUpdate === 'compaction_update' && update.status === 'completed') {
      this.#log.endTextBlock();
      this.#options.onEntry({ type: 'warning', text: 'The agent compacted its conversation.' });
    }
    this.#watchInstructions(update);
    this.#watchCommands();
  }

  async permit({ toolCall, options }: PermissionParams): Promise<RequestPermissionResponse> {
    if (this.#granting.signal.aborted) return CANCELLED;
    const call = this.#log.addToolCall(toolCall);
    const decision = await Promise.race([
      this.#withdrawn,
      decidePermission({ ...call, id: toolCall.toolCallId }, options, this.#options),
    ]);
    if (decision === undefined) return CANCELLED;
    this.#refused ||= !decision.granted;
    this.#watchCommands();
    this.#options.onEntry(permissionEntry(call, decision.granted));
    return decision.response;
  }

  async cancel(): Promise<void> {
    const answered = this.#connection.cancel(this.#sessionId).then(() => this.result);
    this.#granting.abort();
    await waitAtMost(CANCEL_GRACE_MS, answered).catch(() => undefined);
  }

  /** ACP cannot add to a turn, so one that has lost its instructions is cancelled, between two tool calls, and goes on. */
  #watchInstructions(update: SessionUpdate): void {
    if (!this.#instructions.areMissing || this.#uninstructed === 'cancelled') return;
    if (this.#reminders === MAX_REMINDERS) return;
    // After an announced compaction nothing may follow, and then the next turn's prompt is soon enough.
    if (update.sessionUpdate === 'agent_message_chunk' || 'toolCallId' in update)
      this.#uninstructed = 'working';
    if (!('toolCallId' in update) || this.#log.hasOpenCalls) return;
    this.#uninstructed = 'cancelled';
    // A closed connection also fails the prompt, which reports it.
    this.#connection.cancel(this.#sessionId).catch(() => undefined);
  }

  #watchCommands(): void {
    this.#pinger.restart(this.#log.waitsForCommand && !this.#granting.signal.aborted);
  }

  async #run(text: string): Promise<Reply> {
    try {
      let stopReason = await this.#sendPrompt(text);
      for (let next; (next = this.#followUp(stopReason)) !== undefined;) {
        this.#options.onEntry({ type: 'prompt', text: next });
        stopReason = await this.#sendPrompt(next);
      }
      const { reply } = this.#log;
      if (stopReason === 'end_turn') return reply;
      const lastWords = reply.message && ` Its last message: ${excerpt(reply.message, 1000)}`;
      const reason = `The agent's turn ended early: ${excerpt(stopReason, 100)}.`;
      throw new AgentError({
        kind: FAILURE_BY_STOP_REASON.get(stopReason) ?? 'rejected',
        message: reason + lastWords,
      });
    } finally {
      this.#granting.abort();
      this.#watchCommands();
      this.#log.end();
    }
  }

  /** The prompt with which the turn goes on, if it is not over. */
  #followUp(stopReason: string): string | undefined {
    if (this.#granting.signal.aborted || this.#options.provider.isScripted) return undefined;
    if (stopReason !== 'end_turn' && stopReason !== 'cancelled') return undefined;
    const asksAgain =
      this.#uninstructed === 'working' && this.#instructions.areMissing && !this.#wasAskedAgain;
    if (asksAgain || this.#uninstructed === 'cancelled') {
      this.#wasAskedAgain ||= asksAgain;
      this.#reminders++;
      this.#log.addReminder();
      return REMINDER_PROMPT;
    }
    // Some agents end or cancel their own turn when a permission is refused, expecting the user to step in.
    if (!this.#refused || !(stopReason === 'cancelled' || this.#log.reply.unfinished)) return undefined;
    const mayGoOn = this.#continuesInARow++ < MAX_CONTINUES_IN_A_ROW && this.#continues++ < MAX_CONTINUES;
    return mayGoOn ? CONTINUE_PROMPT : undefined;
  }

  /** Returns the stop reason. */
  async #sendPrompt(prompt: string): Promise<string> {
    [this.#refused, this.#uninstructed] = [false, undefined];
    const whole = this.#instructions.addTo(prompt);
    const text = LIKE_A_COMMAND.test(whole) ? `Your task:\n\n${whole}` : whole;
    this.#usage.onPrompt(text);
    const request = { sessionId: this.#sessionId, prompt: [{ type: 'text' as const, text }] };
    const answer = await this.#connection
      .request('session/prompt', request, promptResponse)
      .catch((error: unknown) => {
        // Some agents answer a cancel with an error. One that has another cause will come again with the reminder.
        const isRejected = error instanceof AgentError && error.failure.kind === 'rejected';
        if (isRejected && this.#uninstructed === 'cancelled') return { stopReason: 'cancelled' };
        throw error;
      });
    this.#usage.onAnswer(answer);
    this.#log.end();
    const failure = this.#setup.failureOfAnswer?.(answer);
    if (failure) throw new AgentError(failure);
    return answer.stopReason;
  }
}
