import type { ToolCallUpdate } from '../acp/schemas.ts';
import { excerpt } from '../excerpt.ts';
import { enforce, limits } from '../limits.ts';
import type { TranscriptEntry } from '../transcript-entry.ts';
import { sizeOf, toolEntry, updateToolCall, type ToolCall } from './tool-call.ts';

/** Ids are remembered until the turn ends. */
const LONGEST_ID = 1000;

interface Passage {
  type: 'message' | 'thought';
  id: string | undefined;
  chunks: string[];
}

/** Joins the streamed updates of one turn into transcript entries, and keeps its last message. */
export class TurnLog {
  readonly #onEntry: (entry: TranscriptEntry) => void;
  readonly #openCalls = new Map<string, ToolCall>();
  readonly #endedCalls = new Set<string>();
  #passage: Passage | undefined;
  #characters = 0;
  #calls = 0;
  #openSize = 0;
  #lastMessage = '';

  constructor(onEntry: (entry: TranscriptEntry) => void) {
    this.#onEntry = onEntry;
  }

  addText(type: Passage['type'], text: string, id?: string): void {
    if (text === '') return;
    this.#characters += text.length;
    enforce(limits.turnText, this.#characters);
    const open = this.#passage;
    if (open?.type !== type || (id !== undefined && open.id !== undefined && id !== open.id))
      this.#endPassage();
    this.#passage ??= { type, id, chunks: [] };
    this.#passage.chunks.push(text);
  }

  /** Returns the call with all its earlier updates, since each may carry no more than an id. */
  addToolCall(update: ToolCallUpdate, announced = false): ToolCall {
    const id = excerpt(update.toolCallId, LONGEST_ID);
    // Some agents give every call the same id.
    if (announced) this.#endedCalls.delete(id);
    const known = this.#openCalls.get(id);
    const call = updateToolCall(known, update);
    if (this.#endedCalls.has(id)) return call;

    if (known === undefined) {
      // A new call ends a message. Progress of a call that runs alongside does not.
      this.#endPassage();
      enforce(limits.toolCalls, ++this.#calls);
    }
    this.#openCalls.set(id, call);
    this.#openSize += sizeOf(call) - sizeOf(known);
    enforce(limits.openCalls, this.#openSize);
    if (call.status === 'completed' || call.status === 'failed') this.#endCall(id, call);
    return call;
  }

  /** Gives out what is still open, and returns the last message. */
  end(): string {
    for (const [id, call] of this.#openCalls) this.#endCall(id, call);
    this.#endPassage();
    return this.#lastMessage;
  }

  #endCall(id: string, call: ToolCall): void {
    this.#openCalls.delete(id);
    this.#openSize -= sizeOf(call);
    this.#endedCalls.add(id);
    this.#onEntry(toolEntry(call));
  }

  #endPassage(): void {
    if (this.#passage === undefined) return;
    const { type, chunks } = this.#passage;
    const text = chunks.join('');
    this.#passage = undefined;
    if (text.trim() === '') return;
    if (type === 'message') this.#lastMessage = text;
    this.#onEntry({ type, text });
  }
}
