import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findCrowd } from '../src/independence/crowding.ts';
import { search } from '../src/independence/search.ts';
import { clashUnder, seatAll } from '../src/independence/seat.ts';
import { readIdentity } from '../src/models/identity.ts';

// `resolveRoles` reaches these two steps only on inputs too large for brute force, so they are called directly.

const RUNS = { seed: 20261225, numRuns: 1500 };

const graphs = fc.array(
  fc.record({
    colours: fc.uniqueArray(fc.nat(3), { minLength: 1, maxLength: 3 }),
    rivals: fc.uniqueArray(fc.nat(8), { maxLength: 5 }),
  }),
  { minLength: 3, maxLength: 9 },
);

const seatsOf = (nodes) =>
  seatAll(
    nodes.map(({ colours, rivals }, index) => ({
      role: { selector: String(index), independentFrom: rivals.map(String) },
      candidates: colours.map((colour) => ({ colour, names: [readIdentity(`m${colour}`)] })),
    })),
  );

const isProper = (nodes, taken) =>
  taken.every((colour, index) =>
    nodes[index].rivals.every((rival) => rival === index || taken[rival] !== colour),
  );

const canColour = (nodes, taken = []) =>
  isProper(nodes, taken) &&
  (taken.length === nodes.length ||
    nodes[taken.length].colours.some((colour) => canColour(nodes, [...taken, colour])));

test.each(['listed', 'tightest-first'])('the search in order %s agrees with brute force', (order) => {
  fc.assert(
    fc.property(graphs, (nodes) => {
      const { outcome, assignment = new Map() } = search(seatsOf(nodes), clashUnder('model'), order);
      const taken = [...assignment.values()].map(({ colour }) => colour);
      expect([outcome, taken.length]).toEqual(canColour(nodes) ? ['found', nodes.length] : ['impossible', 0]);
      expect(isProper(nodes, taken)).toBe(true);
    }),
    RUNS,
  );
});

test('a crowd is reported only where brute force finds nothing', () => {
  fc.assert(
    fc.property(graphs, (nodes) => {
      fc.pre(findCrowd(seatsOf(nodes), 'model') !== undefined);
      expect(canColour(nodes)).toBe(false);
    }),
    { ...RUNS, numRuns: 300 },
  );
});
