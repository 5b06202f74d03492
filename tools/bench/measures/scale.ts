import { bundleProgram } from '../delegating/bundle.ts';
import { runEngine } from '../delegating/contenders.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sideBySide } from '../harness/sample.ts';
import type { Site } from '../harness/site.ts';

/** The cost of one delegation in a longer run, and in a larger team. */
export async function measure(site: Site): Promise<Figure[]> {
  const program = await bundleProgram(site.folder('engine'));
  // At `FULL` the wait for the disk, which is the same for each, would hide what grows.
  const perDelegation = (count: number, roles: number): { ms: number; bytes: number } => {
    const { ms, bytes } = runEngine(site, program, { count, roles, synchronous: 'NORMAL' });
    return { ms: ms / count, bytes: bytes / count };
  };
  const samples = await sideBySide(3, {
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
  return [...compare('20,000 in a run', 'long', '2,000'), ...compare('64 roles', 'wide', '3 roles')];
}
