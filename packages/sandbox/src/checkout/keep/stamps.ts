import type { Stats } from 'node:fs';

/** Differs after any write, since a process cannot set the change time back. */
export type Stamp = [mode: number, size: number, changedMs: number, inode: number];

const FIELDS = 4;

export function stampOf({ mode, size, ctimeMs, ino }: Stats): Stamp {
  return [mode, size, ctimeMs, ino];
}

/** A stamp for each tracked file. There may be very many, so they are not objects. */
export class StampTable {
  readonly numbers: Float64Array;

  static ofLength(rows: number): StampTable {
    return new StampTable(new Float64Array(rows * FIELDS));
  }

  constructor(numbers: Float64Array) {
    this.numbers = numbers;
  }

  get(row: number): Stamp | undefined {
    const [mode = 0, size = 0, changedMs = 0, inode = 0] = this.numbers.subarray(
      row * FIELDS,
      (row + 1) * FIELDS,
    );
    return mode === 0 ? undefined : [mode, size, changedMs, inode];
  }

  set(row: number, stats: Stats): void {
    this.numbers.set(stampOf(stats), row * FIELDS);
  }
}
