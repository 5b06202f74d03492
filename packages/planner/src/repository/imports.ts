import { existsSync } from 'node:fs';

/** An `@` that begins a word. A space in the path is written `\ `. */
const IMPORT = /(?<![^\s*])@((?:\\ |[^\s*])+)/g;
const COMMENT = /<!--[^]*?(-->|$)/g;

/** The paths that a rules file imports, as they are written. An `@` in code or in an HTML comment imports nothing. */
export async function findImports(markdown: string): Promise<string[]> {
  if (!markdown.includes('@')) return [];
  const { default: MarkdownIt } = await import('markdown-it');
  const paths = new MarkdownIt({ html: true })
    // Or `__init__.md` would be bold.
    .disable('emphasis')
    .parse(markdown, {})
    .flatMap((token) => token.children ?? token)
    .filter(({ type }) => type === 'text' || type === 'html_block')
    .flatMap(({ content }) => [...content.replace(COMMENT, '').matchAll(IMPORT)])
    .map(([, written = '']) => withoutEnding(written).replaceAll('\\ ', ' '));
  // In prose, `@/components` is a bundler's alias and not a path.
  return [...new Set(paths)].filter((path) => path !== '' && (!path.startsWith('/') || existsSync(path)));
}

/** Drops a `#section`, and the punctuation of the sentence around the path. */
function withoutEnding(written: string): string {
  return written.replace(/#.*/, '').replace(/[.,;:!?)]{1,3}$/, '');
}
