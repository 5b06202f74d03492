// Renderers disagree on where a code span, an escape or a bare address ends. So outside a fence at the
// left margin, no `<`, `[` or `]` of the text is written as itself: without them there is no tag, link or image.
import { printable, printableLine } from '@farero/base';
import type { Token } from 'markdown-it';
import { parseMarkdown } from './render-markdown.ts';

const ENTITIES: Record<string, string> = {
  '<': '&lt;',
  '>': '&gt;',
  '&': '&amp;',
  '[': '&#91;',
  ']': '&#93;',
};
const MARKS: Record<string, string> = { strong: '**', em: '*', s: '~~' };

/** One line of text that means nothing to Markdown. */
export function plain(text: string): string {
  return (
    printableLine(text)
      .replace(/[\\`*|~$]|(?<![a-z\d])_|_(?![a-z\d])|(?<=^\s{0,3})[-+=#]|(?<=^\d{1,9})[.)](?= |$)/gi, '\\$&')
      .replace(/[<>&[\]]/g, (character) => ENTITIES[character] ?? '')
      // A zero-width space keeps GitHub and the like from notifying an @name or closing a #number.
      .replace(/(?<!\w)@(?=\w)|(?<!&)#(?=\d)/g, '$&&#8203;')
  );
}

export function code(text: string): string {
  return /^[^<[\]`|\\]+$/.test(text) ? `\`${printableLine(text)}\`` : `<code>${plain(text)}</code>`;
}

/** To be put at the left margin, after a blank line. */
export function fenced(text: string, language = 'text'): string {
  const body = printable(text).replace(/[\u2028\u2029]/g, '\n');
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${body.replace(/\n$/, '')}\n${fence}`;
}

/** An agent's Markdown, written afresh from its parse. Its headings go below those of the export. */
export function prose(text: string): string {
  const tokens = parseMarkdown(text);
  return tokens === undefined ? fenced(text) : blocks(tokens.values()).join('\n\n');
}

/** Takes tokens up to the end of the enclosing block. */
function blocks(tokens: IterableIterator<Token>): string[] {
  const written: string[] = [];
  for (let next = tokens.next(); !next.done && next.value.nesting !== -1; next = tokens.next()) {
    written.push(block(next.value, next.value.nesting === 1 ? blocks(tokens) : []));
  }
  return written;
}

function block(token: Token, parts: string[]): string {
  switch (token.type) {
    case 'inline':
      return inline(token.children ?? []);
    case 'fence':
    case 'code_block':
      return codeBlock(token);
    case 'hr':
      return '***';
    case 'heading_open':
      return `${'#'.repeat(Math.min(6, Number(token.tag[1]) + 3))} ${parts.join('').replaceAll('\n', ' ')}`;
    case 'blockquote_open':
      return parts.join('\n\n').replace(/^/gm, '> ');
    case 'bullet_list_open':
      return parts.map((part) => item('- ', part)).join('\n');
    case 'ordered_list_open':
      return parts
        .map((part, index) => item(`${Number(token.attrGet('start') ?? 1) + index}. `, part))
        .join('\n');
    case 'tr_open':
      return `| ${parts.join(' | ')} |`;
    case 'thead_open':
      return `${parts.join('')}\n|${' --- |'.repeat(parts.join('').split(' | ').length)}`;
    case 'table_open':
    case 'tbody_open':
      return parts.join('\n');
    default:
      return parts.join('\n\n');
  }
}

function item(mark: string, text: string): string {
  return mark + text.replace(/\n(?!\n)/g, `\n${' '.repeat(mark.length)}`);
}

function codeBlock({ content, info, level }: Token): string {
  // Only plain languages are kept, since GitHub and the like draw diagrams and maps for some others.
  const language = /^(diff|json|[jt]sx?|python|sh|bash|go|rust|sql|yaml)$/.exec(info.trim())?.[0];
  if (level === 0 || !/[<[]/.test(content)) return fenced(content, language);
  const lines = content.replace(/[<>&[`*_\\\n\u2028\u2029]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<pre>${lines}</pre>`;
}

function inline(tokens: Token[]): string {
  let address = '';
  const pieces = tokens.map((token) => {
    if (token.type === 'link_open') {
      address = String(token.attrGet('href')).replace(/[()]/g, (mark) => (mark === '(' ? '%28' : '%29'));
      return '[';
    }
    if (token.type === 'link_close') return `](${address})`;
    if (token.type === 'code_inline') return code(token.content);
    if (token.tag === 'br') return token.type === 'hardbreak' ? '  \n' : '\n';
    return MARKS[token.tag] ?? plain(token.content);
  });
  // A `!` would make an image of the link that follows it.
  return pieces.join('').replace(/!(?=\[)/g, '&#33;');
}
