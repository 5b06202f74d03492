import { createHash } from 'node:crypto';
import { readEvents } from '@farero/store';
import MarkdownIt from 'markdown-it';
import { marked } from 'marked';
import { parse } from 'parse5';
import { expect, test } from 'vitest';
import { exportPieces } from '../src/export/export-run.ts';
import { exportRun, loadRenderMarkdown } from '../src/index.ts';
import { plain, prose } from '../src/export/inert-markdown.ts';
import { recordRun } from './support/recorded-run.ts';

const renderMarkdown = await loadRenderMarkdown();

const ODD = [
  '<script>alert(1)</script> <img src=x onerror=alert(1)> </title></pre></details>',
  '[a](javascript:alert(1)) <javascript:alert(1)> [b](&#106;avascript:1) [c](data:text/html,x) [d](/relative)',
  '![e](https://x.invalid/e.png) \\![f](https://x.invalid/f.png) [g][r]\n\n[r]: javascript:alert(1)',
  '\u001b[2J\u009b31m\u0007\r\u202e &#x202e; &#13;',
  'https://x.invalid/`a <img src=x>` [h\\](javascript:1)](https://x.invalid)',
  '- ```\n  <img src=x>\n\n  ![i](https://x.invalid/i.png)\n  ```',
  '| a |\n| :-: |\n| `\\| <img src=x>` |',
  '````html\n```\n<img src=x>\u2028````\u2028<img src=x>',
];
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e]/u;
const TAGS =
  /^(html|head|body|p|h\d|[uo]l|li|a|em|strong|s|del|code|pre|br|hr|blockquote|table|thead|tbody|t[rhd]|details|summary)$/;
const PAGE_TAGS = /^(meta|title|style|main|header|section|div|span|b|d[ltd])$/;

const permissive = Object.assign(new MarkdownIt({ html: true, linkify: true }), { validateLink: () => true });
const RENDERERS = [(text) => marked.parse(text), (text) => permissive.render(text)];

const elementsOf = (node) => [
  ...(node.tagName ? [node] : []),
  ...(node.childNodes ?? []).flatMap(elementsOf),
];

/** Whatever in the HTML, as a browser parses it, could run, fetch or lead to a script. */
function liveParts(html, more = /^$/) {
  const isSafe = ({ name, value }) =>
    name === 'href' ? /^(https?:\/\/|mailto:)/.test(value) : !/^(on|style|src)/.test(name);
  return elementsOf(parse(html))
    .filter(({ tagName, attrs }) => !(TAGS.test(tagName) || more.test(tagName)) || !attrs.every(isSafe))
    .map(({ tagName, attrs }) => `${tagName} ${JSON.stringify(attrs)}`);
}

function exporter(words) {
  const { archive, finish } = recordRun(words);
  finish();
  return Object.assign(
    (format, transcripts) => [...exportPieces(archive, 'r1', { format, transcripts })].join(''),
    archive,
  );
}

test('Markdown and HTML tell the outcome, the fallback, the cost and the plan', async () => {
  const exported = exporter('All **good**.');
  for (const html of [exported('html'), marked.parse(exported('markdown'))]) {
    expect(html).toContain('All <strong>good</strong>.');
    expect(html).toContain('test/google-a → test/acme-b');
    expect(html).toMatch(/failed, auth.*test\/acme-b · fallback · completed · 1,234 tokens · \$0\.25/s);
    expect(html).toMatch(/Pinned plan.*sha256:0/s);
    expect(html).toContain('c'.repeat(40));
    expect(html).not.toContain('message, attempt 2');
  }
  for (const format of ['html', 'markdown']) expect(exported(format, true)).toContain('message, attempt 2');
  await expect(exportRun(exported, 'r1', { format: 'pdf' })).rejects.toThrow('"pdf"');
  await expect(exportRun(exported, 'r2', { format: 'html' })).rejects.toThrow('No run is named r2');
});

test('JSON holds the whole record, with every text as it was', () => {
  const words = ODD.join('\n\n');
  const exported = exporter(words);
  const record = JSON.parse(exported('json'));
  expect(exported('json')).not.toMatch(CONTROLS);
  expect(record).toMatchObject({
    version: 1,
    run: { id: 'r1', status: 'completed', report: words },
    plan: { objective: words },
    events: readEvents(exported.database, 'r1'),
    texts: [{ digest: createHash('sha256').update(words).digest('hex'), text: words }],
    transcripts: [{ task: 't1' }, { task: 't2', entries: [{ text: words }] }],
    commands: [],
  });
});

test('odd text is inert wherever it stands in a page', () => {
  const exported = exporter(ODD.join('\n\n'));
  const [html, markdown] = [exported('html', true), exported('markdown', true)];
  expect(html + markdown).not.toMatch(CONTROLS);
  expect(liveParts(html, PAGE_TAGS)).toEqual([]);
  for (const render of RENDERERS) {
    expect(liveParts(render(ODD.join('\n\n')))).not.toEqual([]);
    expect(liveParts(render(markdown))).toEqual([]);
    expect(render(markdown)).toContain('&lt;script&gt;alert(1)');
  }
  const style = createHash('sha256')
    .update(/<style>(.*?)<\/style>/s.exec(html)[1])
    .digest('base64');
  expect(html).toContain(`content="default-src 'none'; style-src 'sha256-${style}';`);
});

test('no mixture of marks gets anything live through', () => {
  const marks = [
    ...[
      '\n',
      '\n',
      '\n\n',
      ' ',
      '    ',
      '\t',
      '- ',
      '1. ',
      '> ',
      '# ',
      '`',
      '```',
      '~~~',
      '\\',
      '|',
      '\n|-|-|\n',
    ],
    ...[
      '*',
      '!',
      '[',
      ']',
      '&#10;',
      '&lt;',
      '\u2028',
      'https://x.invalid/',
      '(javascript:1)',
      '(https://x.invalid)',
    ],
    ...[
      '<img src=x>',
      '![a](https://x.invalid)',
      '[a](https://x.invalid)',
      '[a](javascript:1)',
      '<https://x.invalid>',
    ],
  ];
  let seed = 1;
  const pick = () => marks[(seed = (seed * 48271) % 2147483647) % marks.length];
  for (let round = 0; round < 400; round++) {
    const text = Array.from({ length: 24 }, pick).join('');
    const markdown = `${prose(text)}\n\n- ${plain(text)}\n\n${prose(ODD[7])}`;
    const pages = [renderMarkdown(text), ...RENDERERS.map((render) => render(markdown))];
    expect([text, pages.flatMap((html) => liveParts(html))]).toEqual([text, []]);
  }
});

test('an ordinary report keeps its form in Markdown, and mentions nobody', () => {
  const report = [
    'A *b* **c** `d_e` `Map<K>` snake_case [link](https://x.invalid/a?b=1) 2 < 3',
    '3. one\n\n   - two\n\n   more\n4. three',
    '> quoted\n\n```diff\n- <a>\n```\n\n| a | b |\n| - | - |\n| 1 \\| 2 | |',
  ].join('\n\n');
  expect(renderMarkdown(report).replaceAll(' rel="noreferrer"', '')).toBe(permissive.render(prose(report)));
  expect(prose('# Fixes #12 for @team')).toBe('#### Fixes #&#8203;12 for @&#8203;team');
});

test('renderMarkdown marks links, aligns without styles and spells controls out', () => {
  expect(renderMarkdown('[a](mailto:a@x.invalid) \u001b &#x202e;')).toBe(
    '<p><a href="mailto:a@x.invalid" rel="noreferrer">a</a> \\u001b &amp;#x202e;</p>\n',
  );
  expect(renderMarkdown('| a |\n| -: |')).toContain('<th align="right">');
});

test.each([
  ['huge', '*a* <b> '.repeat(200_000)],
  ['deep', '> '.repeat(20_000)],
  ['brackets', '[a]('.repeat(10_000)],
  ['references', `[r]: https://x.invalid/${'a'.repeat(20_000)}\n\n${'[r] '.repeat(5000)}`],
  ['sparse tables', `${'|a'.repeat(250)}\n${'|-'.repeat(250)}\n${'a\n'.repeat(250)}\n`.repeat(100)],
])('the output for %s text is whole and in proportion', (_, start) => {
  for (const output of [renderMarkdown(`${start}END`), prose(`${start}END`)]) {
    expect(output.includes('END')).toBe(true);
    expect(output.length).toBeLessThan(start.length * 4);
  }
});
