// Agents write paths, patterns and code without backticks, and people copy them. Strict Markdown would drop characters.
import type { Token } from 'markdown-it';

/** Emphasis begins and ends at the edge of a word. A path or a product does not. */
const BEFORE_EMPHASIS = /(^|[\s(["'“—])$/;
const AFTER_EMPHASIS = /^($|[\s)\]"'”—]|[.,:;!?]+($|[\s)\]"'”]))/;

/** Turns back into text what was probably not meant as markup, such as `__init__.py` or `2*3*4`. */
export function keepAsWritten(tokens: Token[]): Token[] {
  const dropped = new Set<Token | undefined>();
  for (const [index, token] of tokens.entries()) {
    const [opener, closer] = [tokens[index - 1], tokens[index + 1]];
    // A paragraph with an indented line is code that lacks its fence, and Markdown would drop the indentation.
    if (opener?.type === 'paragraph_open' && opener.level === 0 && /\n( {2}|\t)/.test(token.content)) {
      Object.assign(token, { type: 'code_block', content: `${token.content}\n`, children: null });
      dropped.add(opener).add(closer);
    }
    if (token.children) keepMarks(token.children);
  }
  return tokens.filter((token) => !dropped.has(token));
}

function keepMarks(tokens: Token[]): void {
  const textAt = (index: number): string => (tokens[index]?.type === 'text' ? tokens[index].content : '');
  const open: number[] = [];
  for (const [last, closer] of tokens.entries()) {
    if (closer.tag !== 'em' && closer.tag !== 'strong') continue;
    if (closer.nesting === 1) {
      open.push(last);
      continue;
    }
    const first = open.pop() ?? last;
    const isAtEdges =
      BEFORE_EMPHASIS.test(textAt(first - 1).slice(-1)) && AFTER_EMPHASIS.test(textAt(last + 1).slice(0, 8));
    if (closer.markup.startsWith('*') && isAtEdges) continue;
    for (const mark of [tokens[first], closer])
      Object.assign(mark ?? {}, { type: 'text', tag: '', nesting: 0, content: closer.markup });
  }
}
