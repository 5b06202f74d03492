import { paragraph, type Block, type Style } from '../output/blocks.ts';

/** By a line's first character. Only a file's heading, "diff --git", begins with a `d`. */
const STYLES: Record<string, Style> = { '-': 'red', '+': 'green', '@': 'cyan', d: 'bold' };

export function patchLines(lines: string[], indent = 0): Block[] {
  return lines.map((text) => paragraph(text, { indent, style: STYLES[text.charAt(0)] }));
}
