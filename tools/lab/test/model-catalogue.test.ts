import { beforeAll, expect, test } from 'vitest';
import { confirmsModel, mayBeOne, readIdentity } from '../../../packages/roles/src/models/identity.ts';
import { isRoutingAlias, readName } from '../../../packages/roles/src/models/name.ts';
import { readCatalogue } from './support/opencode-catalogue.ts';

const share = (a, b) => a.some((value) => b.includes(value));
const distinct = (values) => [...new Set(values.filter(Boolean))];
const simplify = (name) => name.toLowerCase().replace(/[^a-z\d.+]/g, '');

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

const counts = {};
const count = (key) => (counts[key] = (counts[key] ?? 0) + 1);

/** The catalogue says which model an entry is by `canonical_model_id`, or by sharing its name with one that has it. */
function labelIds(entries) {
  const byName = groupBy(entries, ({ name }) => simplify(name));
  const modelsOf = (entry) =>
    entry.canonical_model_id ?? byName.get(simplify(entry.name)).map((other) => other.canonical_model_id);
  return [...groupBy(entries, ({ id }) => id)].map(([id, own]) => ({
    id,
    models: distinct(own.flatMap(modelsOf)),
    names: distinct(own.map(({ name }) => simplify(name))),
    families: distinct(own.map(({ family }) => family)),
    isClaude: own.some((entry) => entry.canonical_model_id?.startsWith('anthropic/')),
    // Read once, since `sameModel` would read both ids again for each of eight million pairs.
    identity: readIdentity(id),
    routes: isRoutingAlias(id),
    strictFamily: readName(id).family,
  }));
}

function truthOf(a, b) {
  if (a.models.length > 0 && b.models.length > 0) return share(a.models, b.models) ? 'one' : 'two';
  return share(a.names, b.names) ? 'one' : 'unknown';
}

function judgeEveryPair() {
  const entries = readCatalogue();
  const ids = labelIds(entries);
  Object.assign(counts, { entries: entries.length, ids: ids.length });
  for (const [index, a] of ids.entries()) {
    for (const b of ids.slice(index + 1)) {
      const routes = a.routes || b.routes;
      const same = routes || mayBeOne(a.identity, b.identity);
      const confirms = !routes && a.strictFamily === b.strictFamily && confirmsModel(a.id, b.id);
      const truth = truthOf(a, b);
      count(truth);
      if (truth === 'one' && !same) count('oneJudgedApart');
      if (truth === 'one' && a.isClaude) count(same ? 'claudeSame' : 'claudeApart');
      if (truth === 'two' && same) count('twoJudgedSame');
      if (truth === 'two' && same && !share(a.families, b.families)) count('twoFamiliesJudgedSame');
      if (truth === 'two' && confirms) count('twoConfirmed');
    }
  }
}

// The timeout is a backstop, not a measure of speed.
beforeAll(judgeEveryPair, 180_000);

// The bounds are the figures in docs/reference/models.md and the lab's README. A new pin of opencode changes them.
test('the whole catalogue is read', () => {
  expect(counts).toMatchObject({ entries: 8944, ids: 4090, one: 22_458, two: 5_470_567, unknown: 2_868_980 });
});

test('ids of one model count as one, unless a name hides which model it is', () => {
  expect(counts.oneJudgedApart).toBeLessThanOrEqual(903);
  expect([counts.claudeSame, counts.claudeApart]).toEqual([2401, undefined]);
});

test('ids of two models count as two, apart from snapshots, modes and aliases that move', () => {
  expect(counts.twoJudgedSame).toBeLessThanOrEqual(15_639);
  expect(counts.twoFamiliesJudgedSame).toBeLessThanOrEqual(4301);
});

test('an agent confirms a model by far fewer ids than may be that model', () => {
  expect(counts.twoConfirmed).toBeLessThanOrEqual(3433);
});
