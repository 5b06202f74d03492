import type { Figure } from '../harness/figure.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';
import type { BenchFolder } from '../harness/bench-folder.ts';
import { seedRuns } from '../../testing/seed.ts';

/** Reading a store of 100,000 runs against one of 100. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const [small, large] = [bench.folder('small'), bench.folder('large')];
  const [ofSmall = '', ofLarge = ''] = [seedRuns(small, 100)[50], seedRuns(large, 100_000)[50_000]];
  const compare = async (what: string, args: (run: string) => string[]): Promise<Figure> => {
    const samples = await sampleInTurns(31, {
      small: () => bench.farero(small, args(ofSmall)),
      large: () => bench.farero(large, args(ofLarge)),
    });
    return {
      what: `\`${what}\` with 100,000 runs`,
      unit: 'ms',
      ours: medianOf(samples.large, 'ms'),
      against: { name: '100 runs', value: medianOf(samples.small, 'ms') },
      atMost: 1.2,
    };
  };
  return [
    await compare('runs list', () => ['runs', 'list']),
    await compare('runs show', (run) => ['runs', 'show', run]),
  ];
}
