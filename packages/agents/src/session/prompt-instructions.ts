import type { SessionUpdate } from '../acp/schemas.ts';
import { requestIn } from './metering.ts';
import { inputOf } from './token-count.ts';

/** A context that shrinks to this share of its size has been compacted. Dropping old thoughts shrinks it less. */
const COMPACTED_SHARE = 2 / 3;

/**
 * The instructions of an agent that takes no system prompt. They are a part of its history, which a compaction replaces
 * with a summary, so they are sent at first and again after each compaction.
 */
export class PromptInstructions {
  readonly #text: string;
  #areSent = false;
  #lastContext = 0;
  /** Whether a compaction was announced, and has yet to show in the context's size. */
  #expectsShrinking = false;

  /** `text` is empty if the agent has its instructions some other way. */
  constructor(text: string) {
    this.#text = text;
  }

  get areMissing(): boolean {
    return this.#text !== '' && !this.#areSent;
  }

  /** Puts them at the top of a prompt, unless the agent has them. */
  addTo(prompt: string): string {
    const text = this.areMissing ? `${this.#text}\n\n${prompt}` : prompt;
    this.#areSent = true;
    return text;
  }

  observe(update: SessionUpdate): void {
    if (update.sessionUpdate === 'compaction_update' && update.status === 'completed')
      [this.#areSent, this.#expectsShrinking] = [false, true];
    const context = contextIn(update);
    if (!context) return;
    if (context <= this.#lastContext * COMPACTED_SHARE && !this.#expectsShrinking) this.#areSent = false;
    [this.#lastContext, this.#expectsShrinking] = [context, false];
  }
}

/** The size of the agent's context in tokens, if the update tells. */
function contextIn(update: SessionUpdate): number | null | undefined {
  if (update.sessionUpdate === 'usage_update') return update.used;
  const request = requestIn(update);
  return request && !request.isSubAgent ? inputOf(request.tokens) : undefined;
}
