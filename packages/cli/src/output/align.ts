import { stripVTControlCharacters } from 'node:util';

export const GAP = '  ';

/** Latin letters and our own marks, each of which takes one column. */
const NARROW = /^[ -~\xA0-\xAC\xAE-\u024F…→─│└├○●◌▸✓✗]*$/;

/** Pads every cell but each row's last. Gives the padded start of each row. */
export function leadsOf(rows: readonly string[][], widthOf: (text: string) => number): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.slice(0, -1).forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, widthOf(cell))));
  }
  const pad = (cell: string, index: number): string =>
    widths[index] ? cell + ' '.repeat(widths[index] - widthOf(cell)) + GAP : '';
  return rows.map((row) => row.slice(0, -1).map(pad).join(''));
}

export function joined(rows: readonly string[][], leads: string[]): string[] {
  return rows.map((row, index) => `${leads[index] ?? ''}${row.at(-1) ?? ''}`.trimEnd());
}

/** The same as `layOut`, whose libraries take longer to load than Node does to start. Undefined if they are needed. */
export function alignPlainly(rows: readonly string[][], columns: number): string[] | undefined {
  const widthOf = (text: string): number => stripVTControlCharacters(text).length;
  const measured = columns === Infinity ? rows.flatMap((row) => row.slice(0, -1)) : rows.flat();
  if (!measured.every((cell) => NARROW.test(stripVTControlCharacters(cell)))) return undefined;
  const aligned = joined(rows, leadsOf(rows, widthOf));
  return aligned.every((row) => widthOf(row) <= columns) ? aligned : undefined;
}
