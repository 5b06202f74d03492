import truncate from 'cli-truncate';
import widthOf from 'string-width';
import wrap from 'wrap-ansi';
import { GAP, joined, leadsOf } from './align.ts';

/** Prose wrapped any narrower is harder to read than prose on lines of its own. */
const MIN_COLUMN_WIDTH = 24;

/** Aligns cells in columns. Where they do not fit, the last one wraps, or else each row is stacked. */
export function layOut(rows: readonly string[][], columns: number, clip = false): string[] {
  const leads = leadsOf(rows, widthOf);
  const aligned = joined(rows, leads);
  if (columns === Infinity || aligned.every((row) => widthOf(row) <= columns)) return aligned;
  if (clip) return aligned.map((row) => truncate(row, columns));

  return rows.flatMap((row, index) => {
    const start = leads[index] ?? '';
    const margin = widthOf(start);
    if (columns - margin >= MIN_COLUMN_WIDTH) return hang(start, margin, row.at(-1) ?? '', columns);
    const [first = '', ...rest] = row.filter((cell) => cell !== '');
    return [first, ...(rest.length > 0 ? hang(GAP, GAP.length, rest.join(GAP), columns) : [])];
  });
}

/** Breaks at spaces only, so that a path or a digest can still be copied whole. */
function hang(start: string, margin: number, text: string, columns: number): string[] {
  return wrap(text, columns - margin)
    .split('\n')
    .filter((part, index) => index === 0 || part !== '')
    .map((part, index) => ((index === 0 ? start : ' '.repeat(margin)) + part).trimEnd());
}
