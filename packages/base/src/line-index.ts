import { fromPointer } from './pointer.ts';

/**
 * The line of each value in a document. Values are numbered in the order in which they begin, and kept in flat lists,
 * since an object for each would take many times the memory of the document.
 */
export class LineIndex {
  readonly #lines: number[] = [];
  /** Undefined for an item of a list. */
  readonly #keys: (string | undefined)[] = [];
  /** The number of the first value that is not inside this one. */
  readonly #ends: number[] = [];
  /** Made for an object or list when it is first looked into. */
  readonly #members = new Map<number, { items: number[]; byKey: Map<string, number> }>();

  /** Gives the value's number. */
  add(line: number, key: string | undefined): number {
    this.#keys.push(key);
    this.#ends.push(this.#lines.push(line));
    return this.#lines.length - 1;
  }

  /** Marks the values that were added after `value` as its members. */
  close(value: number): void {
    this.#ends[value] = this.#lines.length;
  }

  /** The line of the value at a JSON Pointer from `start`, or of its nearest ancestor if it is absent. */
  lineOf(pointer: string, start = 0): number {
    let value = start;
    for (const step of fromPointer(pointer)) {
      const member = this.#memberOf(value, step);
      if (member === undefined) break;
      value = member;
    }
    return this.#lines[value] ?? 1;
  }

  #memberOf(parent: number, step: string): number | undefined {
    let members = this.#members.get(parent);
    if (members === undefined) {
      this.#members.set(parent, (members = { items: [], byKey: new Map() }));
      const end = this.#ends[parent] ?? 0;
      for (let value = parent + 1; value < end; value = this.#ends[value] ?? end) {
        const key = this.#keys[value];
        if (key === undefined) members.items.push(value);
        else members.byKey.set(key, value);
      }
    }
    return members.byKey.get(step) ?? members.items[Number.parseInt(step, 10)];
  }
}
