// Views build these, and never a string for the terminal. So text from outside cannot skip `render.ts`.

/** What blocks are rendered for. */
export interface Surface {
  colors: boolean;
  /** `Infinity` for a pipe or a file. */
  columns: number;
}

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Text that stays on one line. */
export type Text = string | { style: Style; text: Text } | Text[];

export type Block =
  | { kind: 'line'; text: Text }
  | ({ kind: 'paragraph'; text: string } & ParagraphOptions)
  | ({ kind: 'table'; rows: Text[][] } & TableOptions);

interface ParagraphOptions {
  indent?: number;
  /** Put before the first line. */
  label?: Text;
  style?: Style;
  /** A terminal gets the text rendered, and anything else gets it as it is. */
  markdown?: boolean;
}

export interface TableOptions {
  indent?: number;
  head?: string[];
  /** In a window that is too narrow, cuts rows short instead of wrapping them. */
  clip?: boolean;
}

export const line = (...text: Text[]): Block => ({ kind: 'line', text });
export const blank = line();

/** Text that keeps its own line breaks and tabs. */
export function paragraph(text: string, options?: ParagraphOptions): Block {
  return { kind: 'paragraph', text, ...options };
}

export function table(rows: Text[][], options?: TableOptions): Block {
  return { kind: 'table', rows, ...options };
}

/** A table of labelled values, without those that are absent. */
export function facts(entries: [label: string, value: Text | undefined][], indent = 0): Block {
  return table(
    entries.flatMap(([label, value]) => (value === undefined || value === '' ? [] : [[dim(label), value]])),
    { indent },
  );
}

/** A heading and its blocks, or nothing if there are none. */
export function section(title: string, blocks: Block[]): Block[] {
  return blocks.length === 0 ? [] : [blank, line(bold(title)), ...blocks];
}

/** A section that quotes a text, or nothing if there is none. */
export function quotation(title: string, text: string | undefined): Block[] {
  return section(title, text ? [paragraph(text, { indent: 2 })] : []);
}

/** Sets groups of blocks apart. */
export function spaced(groups: Block[][]): Block[] {
  return groups.flatMap((group, index) => (index === 0 ? group : [blank, ...group]));
}

const styled =
  (style: Style) =>
  (text: Text): Text => ({ style, text });

export const bold = styled('bold');
export const dim = styled('dim');
export const red = styled('red');
export const green = styled('green');
export const yellow = styled('yellow');
export const cyan = styled('cyan');
