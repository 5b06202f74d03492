import { installApart } from '../../setup/install-apart.mjs';
import { bundleProgram } from '../delegating/bundle.ts';
import { PEERS, runEngine, runLangGraph, runMastra } from '../delegating/contenders.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sideBySide } from '../harness/sample.ts';
import type { Site } from '../harness/site.ts';

const COUNT = 2000;

/** Delegations in sequence to a worker that does nothing, against LangGraph JS and Mastra. */
export async function measure(site: Site): Promise<Figure[]> {
  installApart(PEERS, 'the peers');
  const program = await bundleProgram(site.folder('engine'));
  const samples = {
    ...(await sideBySide(5, {
      normal: () => runEngine(site, program, { count: COUNT, roles: 3, synchronous: 'NORMAL' }),
      LangGraph: () => runLangGraph(site, COUNT, 'NORMAL'),
    })),
    // These have no target, and take longer.
    ...(await sideBySide(3, {
      full: () => runEngine(site, program, { count: COUNT, roles: 3 }),
      'LangGraph at `FULL`': () => runLangGraph(site, COUNT, 'FULL'),
      'Mastra, two steps': () => runMastra(site, COUNT, 'steps'),
      'Mastra, one step and no history': () => runMastra(site, COUNT, 'loop'),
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
    compare(full, 'ms', 'full', 'LangGraph at `FULL`'),
    compare(memory, 'mb', 'normal', 'LangGraph', 1),
    compare(memory, 'mb', 'normal', 'Mastra, two steps'),
    compare(memory, 'mb', 'normal', 'Mastra, one step and no history'),
  ];
}
