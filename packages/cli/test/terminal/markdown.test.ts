import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { paragraph } from '../../src/output/blocks.ts';
import { renderLazily } from '../../src/output/render.ts';

async function shown(text, { colors = true, columns = 40 } = {}) {
  return (await renderLazily([paragraph(text, { markdown: true })], { colors, columns })).join('\n');
}
const plain = async (text, surface) => stripVTControlCharacters(await shown(text, surface));

const REPORT = `# Verdict

It is **not** ready: \`total()\` rounds each line, and not the sum.

3. First
   - inner, with words enough to need a second line
7. Second

> Quoted

\`\`\`js
  const long = 'a line of code is never wrapped';
\`\`\`

| File | Risk |
| --- | --- |
| a.js | high |`;

test('a terminal gets a report laid out, and a pipe gets its exact text', async () => {
  expect((await plain(REPORT)).split('\n')).toEqual([
    'Verdict',
    '',
    'It is not ready: total() rounds each',
    'line, and not the sum.',
    '',
    '3. First',
    '   - inner, with words enough to need a',
    '     second line',
    '7. Second',
    '',
    '│ Quoted',
    '',
    '  [js]',
    "    const long = 'a line of code is never wrapped';",
    '',
    'File  Risk',
    '────  ────',
    'a.js  high',
  ]);
  expect(await shown(REPORT, { colors: false })).toMatch(
    /^# Verdict\n\nIt is \*\*not\*\* ready: `total\(\)`/,
  );
  expect(await shown(REPORT, { colors: false, columns: Infinity })).toBe(REPORT);
});

test.each([
  ['[https://good.test](https://evil.test/x)', 'https://good.test (https://evil.test/x)'],
  ['[docs](https://ex\u0430mple.test)', 'docs (https://xn--exmple-4nf.test)'],
  ...[
    'pkg/__init__.py __init__ src/__tests__/',
    'rm -rf build/*/tmp/*.o 2*3*4 a/**/b/**/c',
    String.raw`C:\me\.config\_x ^\d+\.\*$ &amp;`,
    '- expected 200\n+ received 500',
  ].map((text) => [text, text]),
  ['def f():\n    return 1', '  def f():\n      return 1'],
  ['***Yes***, (**one**) *two*: **three.**', 'Yes, (one) two: three.'],
  ['[x](https://a.test "Title")', 'x (https://a.test "Title")'],
  ['<https://a.test/b>', 'https://a.test/b'],
  ['[x](file:///etc/passwd) <b>y</b>', '[x](file:///etc/passwd) <b>y</b>'],
  ['| A | B |\n|-|-|\n| `ls | wc` | kept |', '| A | B |\n|-|-|\n| `ls | wc` | kept |'],
  [
    `| A | B |\n|-|-|\n| ${'x'.repeat(30)} | ${'y'.repeat(30)} |`,
    `A: ${'x'.repeat(30)}\nB: ${'y'.repeat(30)}`,
  ],
])('%j hides nothing', async (text, expected) => {
  expect(await plain(text)).toBe(expected);
});

test('no escape or control character reaches the terminal, raw or as an entity', async () => {
  const hostile = '\x1b]8;;x\x07 \x9b2J &#27;[2J &#13; &#x202e; \r';
  const places = [
    '@',
    '# @',
    '`@`',
    '```@\n@\n```',
    '[@](<https://a.test/@>)',
    '| @ |\n|-|\n| @ |',
    '> - *@*',
  ];
  const text = await shown(places.join('\n\n').replaceAll('@', hostile), { colors: false });
  expect(text).toContain('\\u001b]8;;x\\u0007');
  expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});

test.each([
  ['deep quotes', `${'> '.repeat(50_000)}end`],
  ['deep lists', `${'- '.repeat(50_000)}end`],
  ['deep emphasis', `${'*a '.repeat(20_000)}end${'*'.repeat(20_000)}`],
  ['open brackets', `${'['.repeat(150_000)}end`],
  ['a wide heading', `| ${'h'.repeat(90_000)} | b |\n|-|-|\n${'| a | end |\n'.repeat(8000)}`],
  ['many lines', `${'a\n'.repeat(90_000)}end`],
  ['megabytes', `${'word '.repeat(1_000_000)}end`],
])('a report of %s is shown to its end, and hardly grows', async (_, report) => {
  const text = await plain(report);
  expect([text.includes('end'), text.length < 2 * report.length]).toEqual([true, true]);
});
