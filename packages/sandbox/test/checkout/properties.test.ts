import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { treeState } from '../../../../tools/testing/tree-state.ts';
import { temporaryFolder } from '../support/files.ts';
import { begin } from '../support/saving.ts';
import { checkouts, edits, makeCheckout, play, writers } from './random-checkouts.ts';
import { openRecord } from './support.ts';

const numRuns = Number(process.env.FARERO_TEST_RUNS ?? 30);
const options = { seed: Number(process.env.FARERO_TEST_SEED ?? 1), numRuns, endOnFailure: true };
const timeout = numRuns * 5000;

/** Files that were written a moment ago are compared by content. With a later clock, their stamps have to tell. */
async function inAnHour(work) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000, shouldAdvanceTime: true });
  return work().finally(() => vi.useRealTimers());
}

test('undo gives back the first state of any checkout, whatever its writers did', { timeout }, async () => {
  let restored = 0;
  await fc.assert(
    fc.asyncProperty(
      checkouts,
      fc.array(writers, { minLength: 1, maxLength: 2 }),
      async (checkout, rounds) => {
        const outside = temporaryFolder({ a: 'not in the checkout' });
        const top = makeCheckout(checkout, outside);
        const [first, beyond] = [treeState(top), treeState(outside)];
        const run = await openRecord(top);
        for (const writer of rounds) await inAnHour(() => run.round(() => play(top, writer, outside)));
        const last = treeState(top);

        restored += (await run.undo()).files.length;
        expect(treeState(top)).toEqual(first);
        expect((await run.apply()).conflicts).toEqual([]);
        expect(treeState(top)).toEqual(last);
        await run.undo();
        expect([treeState(top), treeState(outside)]).toEqual([first, beyond]);
      },
    ),
    options,
  );
  expect(restored).toBeGreaterThan(numRuns);
});

test(
  "applying any clone's work and undoing it gives back the checkout, conflicts or not",
  { timeout },
  async () => {
    const repositories = checkouts.filter(({ kind }) => kind !== 'plain folder');
    let applied = 0;
    await fc.assert(
      fc.asyncProperty(repositories, writers, edits, async (checkout, writer, meanwhile) => {
        const outside = temporaryFolder({ a: 'not in the checkout' });
        const top = makeCheckout(checkout, outside);
        const [run, clone] = [await openRecord(top), await begin(top, { sandboxed: false })];
        play(clone.work, writer, outside);
        const { saved } = await clone.save();
        fc.pre(saved !== undefined);
        play(top, meanwhile, outside);
        const before = [treeState(top), treeState(outside)];

        applied += (await run.apply(saved)).files.length;
        await run.undo();
        expect([treeState(top), treeState(outside)]).toEqual(before);
      }),
      options,
    );
    expect(applied).toBeGreaterThan(numRuns);
  },
);
