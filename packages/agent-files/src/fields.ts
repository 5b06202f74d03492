import { own } from '@farero/base';

/** A file's settings. It remembers which were asked for, so that the rest can be listed as ignored. */
export class Fields {
  readonly #values: Record<string, unknown>;
  readonly #unread: Set<string>;

  constructor(values: Record<string, unknown>) {
    this.#values = values;
    this.#unread = new Set(Object.keys(values));
  }

  get unread(): string[] {
    return [...this.#unread];
  }

  /** A copy, in which those of `values` that are defined replace its own. */
  with(values: Record<string, unknown>): Fields {
    const defined = Object.entries(values).filter(([, value]) => value !== undefined);
    return new Fields({ ...this.#values, ...Object.fromEntries(defined) });
  }

  has(key: string): boolean {
    return this.peek(key) !== undefined;
  }

  /** A value, without counting it as read. A key with no value counts as absent. */
  peek(key: string): unknown {
    return own(this.#values, key) ?? undefined;
  }

  take(key: string): unknown {
    this.#unread.delete(key);
    return this.peek(key);
  }

  /** Undefined for a blank text. A value of another type stays unread. */
  text(key: string): string | undefined {
    const value = this.peek(key) ?? '';
    if (typeof value !== 'string') return undefined;
    this.#unread.delete(key);
    return value.trim() || undefined;
  }
}

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The texts of a value that is one text or a list. */
export function textsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}
