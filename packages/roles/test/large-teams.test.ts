import { expect, test } from 'vitest';
import { proposeModels } from '../src/index.ts';
import { contextOf, problemsOf, provider, role, rolesOf } from './fixtures.ts';

const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);
const offers = [provider('all', ...range(300).map((index) => `m${index}`))];

function team(size, modelsOf, rivalsOf) {
  const entries = range(size).map((index) => {
    const models = modelsOf(index).map((model) => `m${model}`);
    return [
      `r${index}`,
      role(models.join(' '), { independentFrom: rivalsOf(index).map((rival) => `r${rival}`) }),
    ];
  });
  return contextOf(Object.fromEntries(entries), offers);
}

function expectDisjoint(roles) {
  const chains = new Map(roles.map(({ selector, models }) => [selector, models.map(({ model }) => model)]));
  const overlapping = roles.filter(({ selector, independentFrom }) =>
    independentFrom.some((rival) => chains.get(rival).some((model) => chains.get(selector).includes(model))),
  );
  expect(overlapping).toEqual([]);
  expect(roles.every(({ models }) => models.length > 0)).toBe(true);
}

test.each([
  ['each independent of the one before', () => range(16), (index) => (index > 0 ? [index - 1] : [])],
  [
    'one judge over all, declared last',
    (index) => range(16).map((n) => (n + index) % 16),
    (index) => (index === 255 ? range(255) : []),
  ],
  ['in panels of 16', () => range(16), (index) => range(index % 16, index - (index % 16))],
  ['all independent of each other', (index) => range(16, index), (index) => range(index)],
])('resolves 256 roles with 16 choices, %s', (_, modelsOf, rivalsOf) => {
  expectDisjoint(rolesOf(team(256, modelsOf, rivalsOf)));
});

test('finds a small conflict at the end of a long template', () => {
  const context = team(
    256,
    (index) => range(index < 253 ? 16 : 2),
    (index) => (index === 255 ? [253, 254] : [index - 1]),
  );
  const [problem] = problemsOf(context);
  expect(problem.code).toBe('not-independent');
  expect(problem.roles).toEqual(expect.arrayContaining(['p/r253', 'p/r254', 'p/r255']));
  expect(problem.roles.length).toBeLessThan(6);
});

test('sees that a panel outnumbers its models', () => {
  expect(problemsOf(team(17, () => range(16), range))).toMatchObject([
    { code: 'not-independent', message: expect.stringContaining('too few different models') },
  ]);
});

test('finds an assignment that the order of the template hides', () => {
  expectDisjoint(rolesOf(team(16, (index) => range(index < 4 ? 16 : 12), range)));
});

test('gives up on a hard instance, and says that it did', () => {
  // A Mycielski graph has no triangle, yet this one, of 191 nodes, needs 8 colours.
  let rivals = [[], [0]];
  for (let step = 0; step < 6; step++) {
    const size = rivals.length;
    const shadows = range(size).map((node) =>
      range(size).filter((other) => rivals[node].includes(other) || rivals[other].includes(node)),
    );
    rivals = [...rivals, ...shadows, range(size, size)];
  }
  expect(
    problemsOf(
      team(
        rivals.length,
        () => range(7),
        (index) => rivals[index],
      ),
    ),
  ).toMatchObject([{ code: 'search-limit', message: expect.stringContaining('may still exist') }]);
});

test('proposes models for 256 independent roles that all list the same two', () => {
  const context = team(256, () => [0, 1], range);
  const changes = proposeModels(context, 'p').roles.filter(({ changed }) => changed);
  expect(changes).toHaveLength(254);
  context.user.models = Object.fromEntries(changes.map(({ selector, models }) => [selector, models]));
  expectDisjoint(rolesOf(context));
});
