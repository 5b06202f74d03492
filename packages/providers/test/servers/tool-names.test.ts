import { expect, test } from 'vitest';
import { nameTools } from '../../src/servers/tool-names.ts';

const namesOf = (...pairs) => [
  ...nameTools(
    pairs.map(([server, tool]) => ({ server, tool })),
    [...new Set(pairs.map(([server]) => server))],
  ).keys(),
];

test('every tool gets a name of its own that any model takes, whichever server comes first', () => {
  const pairs = [
    ['p/a.b', 'c'],
    ['p/a_b', 'c'],
    ['p/x', 'y__z'],
    ['p/x__y', 'z'],
    ['p/😀 ; $(x)', 'é'],
    [`p/${'long'.repeat(20)}`, 'search'],
    ['p/browser', 'browser_click'],
    ['browser', 'browser_click'],
  ];
  const names = namesOf(...pairs);
  expect(names).toEqual(pairs.map(() => expect.stringMatching(/^[\w-]{1,48}$/)));
  expect(namesOf(...pairs.toReversed())).toEqual(names.toReversed());
  expect(names.slice(-3)).toEqual([
    expect.stringContaining('__search__'),
    'p_browser__browser_click',
    'browser_click',
  ]);
});
