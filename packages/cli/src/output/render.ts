import { printable, printableLine } from '@farero/base';
import picocolors from 'picocolors';
import { alignPlainly } from './align.ts';
import type { Block, Surface, Text } from './blocks.ts';

type LayOut = (rows: string[][], columns: number, clip?: boolean) => string[];

/** A table whose cells are painted, and not yet aligned. */
interface Grid {
  rows: string[][];
  margin: string;
  columns: number;
  clip?: boolean;
}

export function render(blocks: readonly Block[], surface: Surface, layOut: LayOut): string[] {
  return paintBlocks(blocks, surface).flatMap((part) =>
    typeof part === 'string' ? part : indented(part, layOut(part.rows, part.columns, part.clip)),
  );
}

/** Loads the libraries that parse, measure and wrap text only for a block that needs them. */
export async function renderLazily(blocks: readonly Block[], surface: Surface): Promise<string[]> {
  const parts = paintBlocks(blocks, surface).map(async (part, index) => {
    if (typeof part === 'string') {
      const block = blocks[index];
      if (block?.kind !== 'paragraph' || !block.markdown || surface.columns === Infinity) return part;
      const margin = ' '.repeat(block.indent ?? 0);
      const room = { ...surface, columns: surface.columns - margin.length };
      const lines = await (await import('./markdown/render-markdown.ts')).renderMarkdown(block.text, room);
      return lines?.map((row) => row && margin + row) ?? part;
    }
    const { rows, columns, clip } = part;
    return indented(
      part,
      alignPlainly(rows, columns) ?? (await import('./lay-out.ts')).layOut(rows, columns, clip),
    );
  });
  return (await Promise.all(parts)).flat();
}

function indented({ margin }: Grid, lines: string[]): string[] {
  return lines.map((row) => margin + row);
}

/** Here and in `markdown/`, text becomes output for people. No control character but our own colours gets past. */
function paintBlocks(blocks: readonly Block[], { colors, columns }: Surface): (string | Grid)[] {
  const palette = picocolors.createColors(colors);
  const paint = (text: Text): string => {
    if (typeof text === 'string') return printableLine(text);
    if (Array.isArray(text)) return text.map(paint).join('');
    return text.text === '' ? '' : palette[text.style](paint(text.text));
  };

  return blocks.map((block) => {
    if (block.kind === 'line') return paint(block.text);
    const margin = ' '.repeat(block.indent ?? 0);
    if (block.kind === 'table') {
      const head = block.head ? [block.head.map((title) => palette.dim(title))] : [];
      const rows = [...head, ...block.rows.map((row) => row.map(paint))];
      return { rows, margin, columns: columns - margin.length, clip: block.clip };
    }
    const text = printable(block.text).replace(/\n$/, '');
    const body = paint(block.label ?? '') + (block.style ? palette[block.style](text) : text);
    return margin === '' ? body : body.replace(/^(?=.)/gm, margin);
  });
}
