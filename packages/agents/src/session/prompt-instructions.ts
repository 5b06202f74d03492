import type { SessionUpdate } from '../acp/schemas.ts';
import { requestIn } from '../usage/metering.ts';
import { inputOf } from '../usage/token-count.ts';

/** A context that shrinks to this share of its size has been compacted. Dropping old thoughts shrinks it less. */
const COMPACTED_SHARE = 2 / 3;

/** An agent that never tells of its context may have compacted once this much has been added, about 8,000 tokens. */
const UNWATCHED_CHARS = 32_000;
/** What a tool call is taken to add, since an agent need not show its output. */
const TOOL_CALL_CHARS = 4000;

/**
 * The instructions of an agent that takes no system prompt. They are a part of its history, which a compaction replaces
 * with a summary, so they are sent at first and again after each compaction.
 */
export class PromptInstructions {
  readonly #text: string;
  #areSent = false;
  /** Whether the context has fallen since they were sent. */
  #seemsCompacted = false;
  /** The context's last two sizes, the older first. */
  #sizes: [number, number] = [0, 0];
  /** Whether the context has ever fallen and come straight back, as it seems to when a helper model makes a request. */
  #hasDipped = false;
  /** What has been added to the history since they were sent. Undefined once a compaction would be noticed. */
  #unwatchedChars: number | undefined;

  /** `text` is empty if the agent has its instructions some other way. A scripted agent never compacts. */
  constructor(text: string, { isScripted = false } = {}) {
    this.#text = text;
    this.#unwatchedChars = isScripted || text === '' ? undefined : 0;
  }

  get areMissing(): boolean {
    return this.#text !== '' && (!this.#areSent || this.#seemsCompacted);
  }

  /** Puts them at the top of a prompt, unless the agent is sure to have them. */
  addTo(prompt: string): string {
    const areDue = this.areMissing || (this.#unwatchedChars ?? 0) >= UNWATCHED_CHARS;
    [this.#areSent, this.#seemsCompacted] = [true, false];
    if (this.#unwatchedChars !== undefined)
      this.#unwatchedChars = (areDue ? 0 : this.#unwatchedChars) + prompt.length;
    return areDue ? `${this.#text}\n\n${prompt}` : prompt;
  }

  observe(update: SessionUpdate): void {
    if (update.sessionUpdate === 'compaction_update' && update.status === 'completed')
      [this.#areSent, this.#sizes] = [false, [0, 0]];
    const context = contextIn(update);
    if (context || update.sessionUpdate === 'compaction_update') this.#unwatchedChars = undefined;
    else if (this.#unwatchedChars !== undefined) this.#unwatchedChars += charsAddedBy(update);
    if (!context) return;
    const [older, last] = this.#sizes;
    this.#sizes = [last, context];
    if (hasFallen(older, last) && context >= older) [this.#hasDipped, this.#seemsCompacted] = [true, false];
    // After one false alarm, a fall counts only if it lasts for two readings.
    else if (this.#hasDipped) this.#seemsCompacted ||= hasFallen(older, Math.max(last, context));
    else this.#seemsCompacted ||= hasFallen(last, context);
  }
}

function hasFallen(from: number, to: number): boolean {
  return from > 0 && to <= from * COMPACTED_SHARE;
}

function charsAddedBy(update: SessionUpdate): number {
  if (update.sessionUpdate === 'tool_call') return TOOL_CALL_CHARS;
  return update.sessionUpdate === 'agent_message_chunk' ? (update.content.text?.length ?? 0) : 0;
}

/** The size of the agent's context in tokens, if the update tells. */
function contextIn(update: SessionUpdate): number | null | undefined {
  if (update.sessionUpdate === 'usage_update') return update.used;
  const request = requestIn(update);
  return request && !request.isSubAgent ? inputOf(request.tokens) : undefined;
}
