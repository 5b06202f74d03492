import { printable } from '@farero/base';
import MarkdownIt, { type Token } from 'markdown-it';
import { keepAsWritten } from './keep-as-written.ts';

/** Parsing takes far more memory than the text, and nobody reads this much as prose. */
const MAX_PARSED_LENGTH = 200_000;
const MAX_CELLS_PER_CHARACTER = 2;

// A reference repeats its address wherever it is used, so the output could grow with the square of the input.
const UNSAFE_RULES = ['image', 'reference'];

type Parser = InstanceType<typeof MarkdownIt>;

const strict = createParser(UNSAFE_RULES);
/** It leaves `\.` and `&amp;` as they are, since a report may be about them. */
const parser = createParser([...UNSAFE_RULES, 'escape', 'entity']);

function createParser(disabled: string[]): Parser {
  const created = new MarkdownIt({ html: false, linkify: false, maxNesting: 100 }).disable(disabled);
  created.validateLink = (address) => /^(https?:\/\/|mailto:)/i.test(address);
  return created;
}

/** HTML with no script, image, style or raw HTML, whose only links are http, https and mailto. */
export function renderMarkdown(text: string): string {
  const tokens = parseForReading(text);
  if (tokens === undefined) return `<pre>${escapeHtml(text)}</pre>\n`;
  for (const token of tokens) {
    // Alignment comes as a style, which a strict policy refuses.
    const style = token.attrGet('style');
    if (style !== null) token.attrs = [['align', String(style).replace('text-align:', '')]];
    if (token.type === 'bullet_list_open' && token.markup === '+') token.attrSet('class', 'plus');
    for (const child of token.children ?? [])
      if (child.type === 'link_open') child.attrSet('rel', 'noreferrer');
  }
  // `printable` is applied again, since an entity in a link's title can stand for a control character.
  return printable(parser.renderer.render(tokens, parser.options, {}));
}

/** As `parseMarkdown`, for showing a text: where strict Markdown would change a path or code, it is kept as written. */
export function parseForReading(text: string): Token[] | undefined {
  const tokens = parseWith(parser, text);
  return tokens && keepAsWritten(tokens);
}

/** Undefined for a text that is too costly to parse, which is then shown as it is. */
export function parseMarkdown(text: string): Token[] | undefined {
  return parseWith(strict, text);
}

function parseWith(chosen: Parser, text: string): Token[] | undefined {
  if (text.length > MAX_PARSED_LENGTH || estimateCells(text) > text.length * MAX_CELLS_PER_CHARACTER)
    return undefined;
  const tokens = chosen.parse(printable(text), {});
  // The parser drops whatever lies deeper than its limit.
  return tokens.some(({ level }) => level >= 32) ? undefined : tokens;
}

export function escapeHtml(text: string): string {
  return parser.utils.escapeHtml(printable(text));
}

/** Short rows are filled up to the width of the head, so a small table can stand for a great many cells. */
function estimateCells(text: string): number {
  let [cells, width] = [0, 0];
  for (const line of text.split('\n')) {
    width = /^[ \t]*\r?$/.test(line) ? 0 : Math.max(width, line.split('|').length - 1);
    cells += width;
  }
  return cells;
}
