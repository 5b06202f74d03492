import { printable, printableLine } from '@farero/base';
import picocolors from 'picocolors';
import type { Block, Text } from './blocks.ts';
import { layOut } from './lay-out.ts';

export interface Surface {
  colors: boolean;
  /** `Infinity` for a pipe or a file. */
  columns: number;
}

/** The one place where text becomes output for people. No control character but our own colours gets past it. */
export function render(blocks: readonly Block[], { colors, columns }: Surface): string[] {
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
