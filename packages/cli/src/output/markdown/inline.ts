import { printable } from '@farero/base';
import type { MarkdownToken } from '@farero/sdk';
import picocolors from 'picocolors';

const STYLES = { strong: 'bold', em: 'italic', s: 'strikethrough' } as const;

/** The text of a paragraph, heading or cell. Without colours, emphasis and code keep their marks. */
export function paintInline(tokens: MarkdownToken[], colors: boolean): string {
  const palette = picocolors.createColors(colors);
  const depths = { strong: 0, em: 0, s: 0 };
  const tags = Object.keys(STYLES) as (keyof typeof STYLES)[];
  const styled = (text: string): string =>
    tags.reduce((inner, tag) => (depths[tag] > 0 ? palette[STYLES[tag]](inner) : inner), printable(text));
  let target = '';

  const pieces = tokens.map((token, index) => {
    const { type, content, markup, nesting } = token;
    const tag = tags.find((name) => name === token.tag);
    if (tag) {
      depths[tag] += nesting;
      // Some terminals do not strike text through, and it would then read as meant.
      return colors && tag !== 's' ? '' : markup;
    }
    if (type === 'softbreak' || type === 'hardbreak') return '\n';
    if (type === 'code_inline')
      return colors ? palette.cyan(styled(content)) : styled(markup + content + markup);
    if (type === 'link_open') {
      const title = token.attrGet('title');
      target = String(token.attrGet('href')) + (title === null ? '' : ` "${String(title)}"`);
    }
    if (type !== 'link_close') return content && styled(content);
    const isItsOwnLabel = tokens[index - 2]?.type === 'link_open' && tokens[index - 1]?.content === target;
    return isItsOwnLabel ? '' : ` (${palette.underline(printable(target))})`;
  });
  return pieces.join('');
}
