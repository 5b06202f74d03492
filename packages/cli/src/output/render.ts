import { printable, printableLine } from '@farero/base';
import picocolors from 'picocolors';
import { alignPlainly } from './align.ts';
import type { Block, Text } from './blocks.ts';

export interface Surface {
  colors: boolean;
  /** `Infinity` for a pipe or a file. */
  columns: number;
}

type LayOut = (rows: string[][], columns: number, clip?: boolean) => string[];

/** Loads the libraries that measure and wrap text only for a table that needs them. */
export async function renderLightly(blocks: readonly Block[], surface: Surface): Promise<string[]> {
  const plainly = { failed: false };
  const lines = render(blocks, surface, (rows, columns) => {
    const aligned = alignPlainly(rows, columns);
    plainly.failed ||= aligned === undefined;
    return aligned ?? [];
  });
  return plainly.failed ? render(blocks, surface, (await import('./lay-out.ts')).layOut) : lines;
}

/** The one place where text becomes output for people. No control character but our own colours gets past it. */
export function render(blocks: readonly Block[], { colors, columns }: Surface, layOut: LayOut): string[] {
  const palette = picocolors.createColors(colors);
  const paint = (text: Text): string => {
    if (typeof text === 'string') return printableLine(text);
    if (Array.isArray(text)) return text.map(paint).join('');
    return text.text === '' ? '' : palette[text.style](paint(text.text));
  };

  return blocks.flatMap((block) => {
    if (block.kind === 'line') return paint(block.text);
    const margin = ' '.repeat(block.indent ?? 0);
    if (block.kind === 'table') {
      const head = block.head ? [block.head.map((title) => palette.dim(title))] : [];
      const rows = [...head, ...block.rows.map((row) => row.map(paint))];
      return layOut(rows, columns - margin.length, block.clip).map((row) => margin + row);
    }
    const text = printable(block.text).replace(/\n$/, '');
    const body = paint(block.label ?? '') + (block.style ? palette[block.style](text) : text);
    return margin === '' ? body : body.replace(/^(?=.)/gm, margin);
  });
}
