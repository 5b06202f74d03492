import fc from 'fast-check';
import { expect, test } from 'vitest';
import { proposeModels } from '../src/index.ts';
import { contextOf, resolve, role } from './fixtures.ts';

const RUNS = { seed: 20261225, numRuns: 1500 };

/** The oracle: for each id, the maker and the real models that it can lead to, written out in full. */
const WORLD = {
  opus: ['anthropic', 'opus 4.1', 'opus 4.5'],
  'claude-opus-4-1': ['anthropic', 'opus 4.1'],
  'claude-opus-4-5-20251101': ['anthropic', 'opus 4.5'],
  'anthropic/claude-opus-4.5': ['anthropic', 'opus 4.5'],
  sonnet: ['anthropic', 'sonnet'],
  house: ['anthropic', 'sonnet'],
  'gpt-6.1-sol': ['openai', 'sol 6.1'],
  'openai/gpt-6.1-sol-2026-08-01': ['openai', 'sol 6.1'],
  'gpt-6.2-sol': ['openai', 'sol 6.2'],
  'gemini-3-pro': ['google', 'pro 3'],
  'ollama/qwen3:8b': ['alibaba', 'qwen 8b'],
};
const ROUTER = 'auto';
const ABSENT = 'nowhere';
const IDS = [...Object.keys(WORLD), ROUTER];

const providers = [
  {
    name: 'all',
    models: IDS.map((id) => ({ id, efforts: ['high'], sameAs: id === 'house' ? 'sonnet' : undefined })),
  },
];

function clash(a, b, independence) {
  if (a === ROUTER || b === ROUTER) return true;
  const [[makerA, ...modelsA], [makerB, ...modelsB]] = [WORLD[a], WORLD[b]];
  return independence === 'maker' ? makerA === makerB : modelsA.some((model) => modelsB.includes(model));
}

const choice = fc.record({
  model: fc.constantFrom(...IDS, ABSENT),
  effort: fc.constantFrom(undefined, 'high'),
});
const member = fc.record({
  models: fc.uniqueArray(choice, { minLength: 1, maxLength: 4, selector: ({ model }) => model }),
  declares: fc.uniqueArray(fc.nat(6), { maxLength: 3 }),
  fanout: fc.constantFrom(undefined, 'per-vendor'),
});
const teams = fc.record({
  members: fc.array(member, { minLength: 2, maxLength: 7 }),
  independence: fc.constantFrom('model', 'model', 'maker'),
});

function contextFor({ members, independence }, models) {
  const roles = members.map(({ declares, ...traits }, index) => {
    const independentFrom = declares.filter((other) => other !== index).map((other) => `r${other}`);
    return [`r${index}`, role('', { ...traits, independentFrom })];
  });
  return contextOf(Object.fromEntries(roles), providers, { user: { independence, models } });
}

const areRivals = ({ members }, a, b) =>
  a !== b && (members[a].declares.includes(b) || members[b].declares.includes(a));
const listsOf = ({ members }) =>
  members.map(({ models }) => models.map(({ model }) => model).filter((id) => id !== ABSENT));
const chainsIn = ({ roles }) => roles.map(({ models }) => models.map(({ model }) => model));

/** The first valid assignment in the order of the lists, by trying each. A role without a list sits out. */
function bruteForce(team, lists, taken = []) {
  const index = taken.length;
  if (index === lists.length) return taken;
  if (lists[index] === undefined) return bruteForce(team, lists, [...taken, undefined]);
  for (const id of lists[index]) {
    const fits = taken.every(
      (other, at) => !other || !areRivals(team, index, at) || !clash(id, other, team.independence),
    );
    const found = fits && bruteForce(team, lists, [...taken, id]);
    if (found) return found;
  }
  return undefined;
}

const clashesWithRival = (team, chains, index, id) =>
  chains.some(
    (chain, at) => areRivals(team, index, at) && chain.some((other) => clash(id, other, team.independence)),
  );

test('a chain holds exactly the listed models that no rival chain overlaps', () => {
  fc.assert(
    fc.property(teams, (team) => {
      const result = resolve(contextFor(team));
      fc.pre(result.ok);
      const chains = chainsIn(result);
      const free = listsOf(team).map((list, index) =>
        list.filter((id) => !clashesWithRival(team, chains, index, id)),
      );
      expect(chains).toEqual(free);
      const accounted = result.roles.map(({ models, skipped }) => models.length + skipped.length);
      expect(accounted).toEqual(team.members.map(({ models }) => models.length));
    }),
    RUNS,
  );
});

test('the assignment is the first that brute force finds, and a refusal means that there is none', () => {
  const seen = { found: 0, refused: 0 };
  fc.assert(
    fc.property(teams, (team) => {
      const result = resolve(contextFor(team));
      seen[result.ok ? 'found' : 'refused']++;
      expect(result.ok ? chainsIn(result).map(([head]) => head) : undefined).toEqual(
        bruteForce(team, listsOf(team)),
      );
    }),
    RUNS,
  );
  expect(Math.min(seen.found, seen.refused)).toBeGreaterThan(RUNS.numRuns / 10);
});

test('the roles named in a refusal are in conflict by themselves', () => {
  fc.assert(
    fc.property(teams, (team) => {
      const { problems = [] } = resolve(contextFor(team));
      const conflicts = problems.filter(({ code }) => code === 'not-independent');
      fc.pre(conflicts.length > 0);
      for (const { roles } of conflicts) {
        const lists = listsOf(team).map((list, index) => (roles.includes(`p/r${index}`) ? list : undefined));
        expect(bruteForce(team, lists)).toBeUndefined();
      }
    }),
    { ...RUNS, numRuns: 400 },
  );
});

test('a proposal exists whenever some assignment does, resolves once saved, and leaves a working package alone', () => {
  fc.assert(
    fc.property(teams, (team) => {
      const proposal = proposeModels(contextFor(team), 'p');
      const anyModel = team.members.map(() => Object.keys(WORLD));
      if (!proposal.ok) {
        expect(bruteForce(team, anyModel)).toBeUndefined();
        return;
      }

      const changes = proposal.roles.filter(({ changed }) => changed);
      expect(changes.length === 0).toBe(bruteForce(team, listsOf(team)) !== undefined);
      const saved = Object.fromEntries(changes.map(({ selector, models }) => [selector, models]));
      expect(resolve(contextFor(team, saved)).problems).toBeUndefined();
    }),
    { ...RUNS, numRuns: 500 },
  );
});
