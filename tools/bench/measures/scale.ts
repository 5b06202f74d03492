import { bundleProgram } from '../delegating/bundle.ts';
import { runEngine } from '../delegating/engines.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';
import type { BenchFolder } from '../harness/bench-folder.ts';

/** The cost of one delegation in a longer run, and in a larger team. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const program = await bundleProgram(bench.folder('engine'));
  // At `FULL` the wait for the disk, which is the same for each, would hide what grows.
  const perDelegation = (
    count: number,
    roles: number,
  ): Record<'ms' | 'bytes' | 'second' | 'last', number> => {
    const { ms, bytes, laps } = runEngine(bench, program, { count, roles, synchronous: 'NORMAL' });
    return { ms: ms / count, bytes: bytes / count, second: laps[1] ?? NaN, last: laps.at(-1) ?? NaN };
  };
  const samples = await sampleInTurns(3, {
    base: () => perDelegation(2000, 3),
    wide: () => perDelegation(2000, 64),
    long: () => perDelegation(20_000, 3),
  });
  const compare = (what: string, ours: 'wide' | 'long', name: string): Figure[] =>
    (['ms', 'bytes'] as const).map((unit) => ({
      what: `${unit === 'ms' ? 'Time' : 'Stored bytes'} per delegation, ${what}`,
      unit,
      ours: medianOf(samples[ours], unit),
      against: { name, value: medianOf(samples.base, unit) },
      atMost: 1.2,
    }));
  // A short run has more of V8's warming up in each delegation, which could hide growth.
  const warmed: Figure = {
    what: 'The last 2,000 delegations of 20,000',
    unit: 'ms',
    ours: medianOf(samples.long, 'last'),
    against: { name: 'the second 2,000', value: medianOf(samples.long, 'second') },
    atMost: 1.2,
  };
  return [...compare('20,000 in a run', 'long', '2,000'), warmed, ...compare('64 roles', 'wide', '3 roles')];
}
