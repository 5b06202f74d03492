import { printable } from '@farero/base';
import { parseForReading, type MarkdownToken } from '@farero/sdk';
import picocolors from 'picocolors';
import widthOf from 'string-width';
import wrap from 'wrap-ansi';
import { GAP, joined, leadsOf } from '../align.ts';
import type { Surface } from '../blocks.ts';
import { paintInline } from './inline.ts';

/** Deep nesting overflows the window before it leaves less room than this. */
const MIN_COLUMNS = 20;
/** A table that does not fit repeats its headings for each row, which only short ones are worth. */
const MAX_REPEATED_HEADING = 40;

/** The time that measuring a text takes grows with the square of its length, and one this long fits no window. */
const MAX_MEASURED_LENGTH = 1000;

interface Node {
  token: MarkdownToken;
  children: Node[];
}

interface Page extends Surface {
  palette: ReturnType<typeof picocolors.createColors>;
  /** The lines of the Markdown. */
  source: string[];
}

/** An agent's Markdown as lines for a terminal. Undefined for a text that is too costly to parse. */
export async function renderMarkdown(text: string, surface: Surface): Promise<string[] | undefined> {
  const tokens = await parseForReading(text);
  const page = {
    ...surface,
    palette: picocolors.createColors(surface.colors),
    source: printable(text).split('\n'),
  };
  return tokens && linesOfAll(treeOf(tokens), page);
}

function treeOf(tokens: MarkdownToken[]): Node[] {
  const top: Node[] = [];
  const open: Node[] = [];
  for (const token of tokens) {
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    const node = { token, children: [] };
    (open.at(-1)?.children ?? top).push(node);
    if (token.nesting === 1) open.push(node);
  }
  return top;
}

/** Blocks are set apart where the source has a blank line between them. */
function linesOfAll(nodes: Node[], page: Page): string[] {
  return nodes.flatMap((node, index) => {
    const before = page.source[(node.token.map?.[0] ?? 0) - 1] ?? '';
    return index > 0 && /^[\s>]*$/.test(before) ? ['', ...linesOf(node, page)] : linesOf(node, page);
  });
}

function linesOf(node: Node, page: Page): string[] {
  const { token, children } = node;
  const { palette, colors, columns } = page;
  const inside = (margin: number): string[] => linesOfAll(children, { ...page, columns: columns - margin });
  switch (token.type) {
    case 'inline':
      return wrapped(textOf(node, page), page);
    case 'heading_open': {
      const text = textOf(node, page);
      if (!colors) return wrapped(`${'#'.repeat(Number(token.tag.slice(1)))} ${text}`, page);
      return wrapped(palette.bold(token.tag <= 'h2' ? palette.underline(text) : text), page);
    }
    case 'list_item_open': {
      // Its own mark, since `-` and `+` may be those of a diff.
      const mark = `${token.info}${token.markup} `;
      const [first = '', ...rest] = inside(mark.length);
      return [mark + first, ...rest.map((row) => row && ' '.repeat(mark.length) + row)];
    }
    case 'blockquote_open':
      return inside(2).map((row) => `${palette.dim('│')} ${row}`.trimEnd());
    case 'fence':
    case 'code_block': {
      // Not wrapped, so that it can be copied. Words after the fence are shown too, since they may name a file.
      const code = printable(token.content).replace(/\n$/, '').split('\n');
      const label = token.info.trim() === '' ? [] : [palette.dim(`  [${printable(token.info.trim())}]`)];
      return [...label, ...code.map((row) => row && `  ${palette.cyan(row)}`)];
    }
    case 'hr':
      return [palette.dim('─'.repeat(MIN_COLUMNS))];
    case 'table_open':
      return tableLines(node, page);
    default:
      return inside(0);
  }
}

function textOf({ token, children }: Node, page: Page): string {
  if (token.type === 'inline') return paintInline(token.children ?? [], page.colors);
  return children.map((child) => textOf(child, page)).join('');
}

/** Breaks at spaces only, so that a path or an address can still be copied whole. */
function wrapped(text: string, { columns }: Page): string[] {
  if (text.split(/[ \n]/).some((word) => word.length > MAX_MEASURED_LENGTH)) return text.split('\n');
  return wrap(text, Math.max(columns, MIN_COLUMNS))
    .split('\n')
    .filter((row) => row !== '');
}

function cellWidth(text: string): number {
  return text.length > MAX_MEASURED_LENGTH ? Infinity : widthOf(text);
}

/** Columns if they fit, and otherwise a few lines for each row. */
function tableLines({ token, children }: Node, page: Page): string[] {
  const { palette, columns } = page;
  const rows = children.flatMap((part) =>
    part.children.map((row) => row.children.map((cell) => textOf(cell, page))),
  );
  const [head = [], ...body] = rows;
  const source = page.source.slice(...(token.map ?? []));
  // The parser drops the cells for which there is no heading, as when a command in a cell has a pipe.
  const cellsIn = (row: string): number =>
    row
      .replace(/^[\s>]*\|/, '')
      .trimEnd()
      .replace(/\|$/, '')
      .split(/(?<!\\)\|/).length;
  if (source.slice(2).some((row) => cellsIn(row) > head.length)) return source;

  const widths = head.map((_, index) =>
    rows.reduce((most, row) => Math.max(most, cellWidth(row[index] ?? '')), 0),
  );
  if (widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) <= columns) {
    const grid = [head.map(palette.bold), widths.map((width) => palette.dim('─'.repeat(width))), ...body];
    return joined(grid, leadsOf(grid, widthOf));
  }
  if (body.length === 0 || head.some((title) => title.length > MAX_REPEATED_HEADING)) return source;
  return body.flatMap((row, index) => [
    ...(index === 0 ? [] : ['']),
    ...row.flatMap((cell, column) => {
      if (cell === '') return [];
      const label = head[column] ? palette.bold(`${head[column]}: `) : '';
      return wrapped(label + cell, { ...page, columns: columns - GAP.length }).map((part, at) =>
        at === 0 ? part : GAP + part,
      );
    }),
  ]);
}
