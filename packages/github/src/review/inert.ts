// Agents' text, as Markdown that GitHub shows and does not act on. GitHub finds mentions and references after it has
// undone escapes, but never inside code. So a word that could be one becomes code, and all other markup is escaped.
import { printable, printableLine } from '@farero/base';

/** A mention, an address, a reference to an issue, an emoji's image, mathematics, or a stray backtick. */
const ACTIVE = /[@$`]|:\/\/|www\.|#\d|gh-\d|:[\w+-]+:/i;
const CODE_SPAN = /(?<!`)`([^`]+)`(?!`)/;
const FENCE = /^\s*(`{3,}|~{3,})([^`]*)$/;
const NO_BREAK_SPACE = '\u00a0';

export function inertLine(text: string): string {
  const pieces = printableLine(text)
    .trim()
    .split(CODE_SPAN)
    .map((piece, index) => (index % 2 === 1 ? code(piece) : piece.replace(/\S+/g, inertWord)))
    .filter((piece) => piece !== '');
  return (
    pieces
      // Two spans that touch would be read as one run of backticks.
      .map((piece, index) =>
        piece.startsWith('`') && pieces[index - 1]?.endsWith('`') ? ` ${piece}` : piece,
      )
      .join('')
      .replace(/^[-+=:]|(?<=^\d+)[.)]/, '\\$&')
  );
}

/** Keeps its lines and its blocks of code. To be put at the left margin, after a blank line. */
export function inertText(text: string): string {
  const written: string[] = [];
  const lines = printable(text).split('\n').values();
  for (const line of lines) {
    const fence = FENCE.exec(line)?.[1];
    if (fence === undefined) {
      const indent = line.trim() === '' ? 0 : line.length - line.trimStart().length;
      written.push(NO_BREAK_SPACE.repeat(indent) + inertLine(line));
      continue;
    }
    const inside: string[] = [];
    for (
      let next = lines.next();
      !next.done && !next.value.trimStart().startsWith(fence);
      next = lines.next()
    )
      inside.push(next.value);
    written.push('', codeBlock(inside.join('\n')), '');
  }
  return written.join('\n').replace(/^\n+/, '').trimEnd();
}

export function code(text: string): string {
  const content = asCode(printableLine(text));
  const marks = '`'.repeat(longestRun(content) + 1);
  return marks === '`' ? `\`${content}\`` : `${marks} ${content} ${marks}`;
}

/** An agent never chooses the language, since GitHub acts on some. To be put as `inertText` is. */
export function codeBlock(text: string, language: 'text' | 'suggestion' = 'text'): string {
  const content = asCode(text);
  const fence = '`'.repeat(Math.max(3, longestRun(content) + 1));
  return `${fence}${language}\n${content === '' ? '' : `${content.replace(/\n$/, '')}\n`}${fence}`;
}

/** What a block of code shows of `text`. GitHub's parser miscounts very long runs of backticks, so those are broken up. */
export function asCode(text: string): string {
  return printable(text).replace(/`{16}(?=`)/g, '$& ');
}

function inertWord(word: string): string {
  return ACTIVE.test(word) ? code(word) : word.replace(/[\\*_~|<>&[\]#]/g, '\\$&');
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}
