import type { ToolCallUpdate } from '../acp/schemas.ts';
import type { ConversationOptions, Reply } from '../conversation.ts';
import { excerpt } from '../excerpt.ts';
import { enforceLimit, limits } from '../limits.ts';
import { isSubmitResult } from './recognize-tool.ts';
import { replyOf, type TurnStep } from './reply.ts';
import { isPlanUpdate, sizeOf, toolEntry, updateToolCall, type ToolCall } from './tool-call.ts';

/** Bounds memory, since ids are kept until the turn ends. */
const MAX_ID_CHARS = 1000;

interface TextBlock {
  type: 'message' | 'thought';
  id: string | undefined;
  chunks: string[];
}

interface OpenCall {
  call: ToolCall;
  act: Exclude<TurnStep, string>;
}

type Listeners = Pick<ConversationOptions, 'onEntry' | 'onCall'>;

/** Joins the streamed updates of one turn into transcript entries, and into its reply. */
export class TurnLog {
  readonly #listeners: Listeners;
  readonly #openCalls = new Map<string, OpenCall>();
  readonly #endedCalls = new Set<string>();
  /** The ids of running commands, cleared when the agent sends text. */
  readonly #commands = new Set<string>();
  readonly #acts: TurnStep[] = [];
  #block: TextBlock | undefined;
  #characters = 0;
  #calls = 0;
  #openSize = 0;

  constructor(listeners: Listeners) {
    this.#listeners = listeners;
  }

  get waitsForCommand(): boolean {
    return this.#commands.size > 0;
  }

  get hasOpenCalls(): boolean {
    return this.#openCalls.size > 0;
  }

  /** Complete once `end` has been called. */
  get reply(): Reply {
    return replyOf(this.#acts);
  }

  /** The agent is asked for its report again, and may or may not repeat it. */
  addReminder(): void {
    this.#acts.push({ kind: 'reminder' });
  }

  addText(type: TextBlock['type'], text: string, id?: string): void {
    if (text === '') return;
    this.#characters += text.length;
    enforceLimit(limits.turnText, this.#characters);
    this.#commands.clear();
    const open = this.#block;
    if (open?.type !== type || (id !== undefined && open.id !== undefined && id !== open.id))
      this.endTextBlock();
    this.#block ??= { type, id, chunks: [] };
    this.#block.chunks.push(text);
  }

  /** Returns the call with all its earlier updates, since each may carry no more than an id. */
  addToolCall(update: ToolCallUpdate, announced = false): ToolCall {
    const id = excerpt(update.toolCallId, MAX_ID_CHARS);
    // Some agents give every call the same id.
    if (announced) this.#endedCalls.delete(id);
    const known = this.#openCalls.get(id);
    const call = updateToolCall(known?.call, update);
    if (this.#endedCalls.has(id)) return call;

    const act: OpenCall['act'] = known?.act ?? { kind: 'work' };
    if (known === undefined) {
      // A new call ends a message. Progress of a call that runs alongside does not.
      this.endTextBlock();
      enforceLimit(limits.toolCalls, ++this.#calls);
      this.#acts.push(act);
    }
    // Any one update may name the tool, since agents change a call's title as it goes.
    if (isSubmitResult(call)) act.kind = 'result';
    else if (act.kind === 'work' && isPlanUpdate(call)) act.kind = 'plan';
    if (call.kind === 'execute') this.#commands.add(id);
    this.#openCalls.set(id, { call, act });
    this.#openSize += sizeOf(call) - sizeOf(known?.call);
    enforceLimit(limits.openCalls, this.#openSize);
    if (call.status === 'completed' || call.status === 'failed') this.#endCall(id, call);
    else if (call.title !== known?.call.title || call.inputSize !== known.call.inputSize)
      this.#listeners.onCall?.(id, toolEntry(call));
    return call;
  }

  addPlanUpdate(): void {
    this.endTextBlock();
    if (typeof this.#acts.at(-1) === 'string') this.#acts.push({ kind: 'plan' });
  }

  end(): void {
    for (const [id, { call }] of this.#openCalls) this.#endCall(id, call);
    this.endTextBlock();
  }

  #endCall(id: string, call: ToolCall): void {
    this.#openCalls.delete(id);
    this.#commands.delete(id);
    this.#openSize -= sizeOf(call);
    this.#endedCalls.add(id);
    this.#listeners.onEntry(toolEntry(call));
    this.#listeners.onCall?.(id, undefined);
  }

  endTextBlock(): void {
    if (this.#block === undefined) return;
    const { type, chunks } = this.#block;
    const text = chunks.join('');
    this.#block = undefined;
    if (text.trim() === '') return;
    if (type === 'message') this.#acts.push(text);
    this.#listeners.onEntry({ type, text });
  }
}
