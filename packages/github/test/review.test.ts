import fc from 'fast-check';
import { marked } from 'marked';
import { parseFragment } from 'parse5';
import { expect, test } from 'vitest';
import { seedPlan } from '../../../tools/testing/seed.ts';
import { composeReview } from '../src/review/compose-review.ts';
import { describeFinding } from '../src/review/describe-finding.ts';
import { markOf } from '../src/review/marker.ts';
import { sortOutRepeats } from '../src/review/sort-out-repeats.ts';

const ANCHOR = { path: 'a.txt', side: 'RIGHT', first: 1, last: 1, isExact: true } as const;
const RUN = { id: 'abc', status: 'completed', plan: seedPlan(), tasks: [], usage: { cost: null } };
const PIECES = [
  ...[
    '@someone',
    '@example/team',
    '&#64;someone',
    '#12',
    'example/shop#12',
    'GH-12',
    ':octocat:',
    '$x$',
    'a@example.com',
  ],
  ...[
    '![a](http://example.com/a.png)',
    '[a](/b)',
    '[a]: /b',
    '[a]',
    '<http://example.com>',
    'www.example.com',
    '[^1]',
  ],
  ...[
    '<img src=a>',
    '<details>',
    '</code>',
    '<!--',
    '-->',
    '`',
    '``',
    '```',
    '~~~',
    '```suggestion',
    '```mermaid',
    '`'.repeat(300),
  ],
  ...[
    '\n',
    '\n\n',
    '\r',
    '\u2028',
    ' ',
    '    ',
    '\t',
    '\\',
    '*',
    '_',
    '> ',
    '- ',
    '1. ',
    '# ',
    '===',
    '---',
    '|',
    ':-:',
    '@',
    'a',
    '1',
  ],
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(''));

function findingWith(more = {}) {
  const raisedBy = [{ role: 'team/lead', model: 'large' }];
  return {
    id: 'f1',
    passage: { before: 'a', line: 'b', after: 'c' },
    file: 'a.txt',
    line: 1,
    severity: 'high',
    title: 'A',
    detail: 'B',
    status: 'confirmed',
    raisedBy,
    ...more,
  };
}

/** The elements of the rendered Markdown, and its text outside code, where GitHub looks for mentions and references. */
function render(markdown: string) {
  const [tags, prose] = [[], []];
  const visit = (node): void => {
    if (node.nodeName === '#text') return void prose.push(node.value);
    tags.push([node.nodeName, ...(node.attrs ?? []).map(({ value }) => value)].join(' '));
    if (node.nodeName !== 'code') node.childNodes?.forEach(visit);
  };
  parseFragment(marked.parse(markdown, { gfm: true, async: false })).childNodes.forEach(visit);
  return { tags, prose: prose.join(' ') };
}

test("whatever an agent writes stays text, and cannot swallow the engine's own", () => {
  const texts = fc.record({ file: hostile, title: hostile, detail: hostile, suggestion: hostile });
  fc.assert(
    fc.property(texts, fc.constantFrom(ANCHOR, undefined), (given, anchor) => {
      const { tags, prose } = render(describeFinding(findingWith(given), anchor));
      const others = tags.filter(
        (tag) => !['p', 'strong', 'pre', 'code', 'code language-text'].includes(tag),
      );
      expect(others).toEqual(anchor && others.length > 0 ? ['code language-suggestion'] : []);
      expect(prose).not.toMatch(/@|#\d|gh-\d|:\w+:|:\/\/|www\.|\$/i);
      expect(prose).toContain('Finding f1, confirmed. Raised by');
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test("ordinary text keeps its words and its code, and a suggestion's fence outlasts one inside it", () => {
  const detail = 'Call `parse(a, b)` first, as @types/node says: a < b.\n```js\nif (a) b();\n```';
  expect(describeFinding(findingWith({ detail, suggestion: '```\n@someone\n```' }), ANCHOR)).toBe(
    [
      '**high:** A',
      'Call `parse(a, b)` first, as `@types/node` says: a \\< b.',
      '```text\nif (a) b();\n```',
      '````suggestion\n```\n@someone\n```\n````',
      'Finding f1, confirmed. Raised by `team/lead` on `large`.',
    ].join('\n\n'),
  );
});

test.each(['x'.repeat(9000), 'a\u202eb', '`'.repeat(300)])(
  'a suggestion that cannot be shown as it is cannot be committed: %#',
  (suggestion) => {
    expect(describeFinding(findingWith({ suggestion }), ANCHOR)).not.toContain('`suggestion');
  },
);

test.each(['<', '` ', '@ ', '\u0000', '```\n', '`'.repeat(16) + ' '])(
  'a review of findings full of %j fits in what GitHub takes',
  (piece) => {
    const text = piece.repeat(9000);
    const fresh = Array.from({ length: 200 }, (_, index) =>
      findingWith({ id: `f${index}`, file: text, title: text, detail: text, suggestion: text }),
    );
    const placements = new Map(fresh.slice(0, 50).map((finding) => [finding, ANCHOR]));
    const { review, findings } = composeReview(
      { ...RUN, findings: fresh },
      { sha: 'a', isMerged: false },
      { fresh, repeated: [], reworded: [] },
      placements,
    );
    for (const { body } of [review, ...review.comments]) expect(body.length).toBeLessThanOrEqual(65_536);
    expect(Object.values(findings).flat()).toHaveLength(200);
  },
);

test.each([
  { before: 'high A', now: 'high A', fresh: '', reworded: '' },
  { before: 'high A', now: 'low B', fresh: '', reworded: 'B' },
  { before: 'low A', now: 'high A', fresh: 'A', reworded: '' },
  { before: 'low A', now: 'high B', fresh: 'B', reworded: '' },
  { before: 'high A', now: 'high B, high A', fresh: 'B', reworded: '' },
  { before: 'high A', now: 'high B, low C', fresh: 'BC', reworded: '' },
  { before: 'low A, high B', now: 'high C, high D', fresh: 'CD', reworded: '' },
  { before: 'low A, high A', now: 'high A', fresh: '', reworded: '' },
])('on a line that had $before and has $now, the new ones are "$fresh"', ({ before, now, ...expected }) => {
  const parse = (text: string) =>
    text.split(', ').map((one) => findingWith({ severity: one.split(' ')[0], title: one.at(-1) }));
  const { fresh, reworded } = sortOutRepeats(parse(now), parse(before).map(markOf));
  const titles = (findings) => findings.map(({ title }) => title).join('');
  expect({ fresh: titles(fresh), reworded: titles(reworded) }).toEqual(expected);
});
