import { installLockfile } from '../../setup/install-lockfile.mjs';
import { bundleProgram } from '../delegating/bundle.ts';
import { PEERS, runEngine, runLangGraph, runMastra } from '../delegating/engines.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';
import type { BenchFolder } from '../harness/bench-folder.ts';

const COUNT = 2000;

/** Delegations in sequence to a worker that does nothing, against LangGraph JS and Mastra. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  installLockfile(PEERS, 'the peers');
  const program = await bundleProgram(bench.folder('engine'));
  const samples = {
    ...(await sampleInTurns(5, {
      normal: () => runEngine(bench, program, { count: COUNT, roles: 3, synchronous: 'NORMAL' }),
      LangGraph: () => runLangGraph(bench, COUNT, 'NORMAL'),
      full: () => runEngine(bench, program, { count: COUNT, roles: 3 }),
      'LangGraph at `FULL`': () => runLangGraph(bench, COUNT, 'FULL'),
    })),
    // These have no target, and take longer.
    ...(await sampleInTurns(3, {
      'Mastra, two steps': () => runMastra(bench, COUNT, 'steps'),
      'Mastra, one step and no history': () => runMastra(bench, COUNT, 'loop'),
    })),
  };
  type Name = keyof typeof samples;
  const compare = (what: string, key: 'ms' | 'mb', ours: Name, name: Name, atMost?: number): Figure => ({
    what,
    unit: key === 'ms' ? 'ms' : 'MB',
    ours: medianOf(samples[ours], key),
    against: { name, value: medianOf(samples[name], key) },
    atMost,
  });
  const [normal, full] = ['2,000 delegations at `NORMAL`', '2,000 delegations at `FULL`, the default'];
  const memory = 'Peak memory for 2,000 delegations';
  return [
    compare(normal, 'ms', 'normal', 'LangGraph', 0.5),
    compare(normal, 'ms', 'normal', 'Mastra, two steps'),
    compare(normal, 'ms', 'normal', 'Mastra, one step and no history'),
    compare(full, 'ms', 'full', 'LangGraph at `FULL`', 0.5),
    compare(memory, 'mb', 'normal', 'LangGraph', 1),
    compare(memory, 'mb', 'normal', 'Mastra, two steps'),
    compare(memory, 'mb', 'normal', 'Mastra, one step and no history'),
  ];
}
