import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { labFolder } from '../../lab/folders.ts';
import { runIsolated } from '../../testing/run-isolated.ts';
import type { BenchFolder } from '../harness/bench-folder.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf } from '../harness/sample.ts';

const TITLES = { claude: 'Claude Code', codex: 'Codex' };

type Samples = Record<'ours' | 'plain' | 'sameSettings', { ms: number }[]>;

/** From `delegate_task` to a sandboxed member's first request to the lab's mock model, against the agent's own start. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  await import('../../lab/install.ts');
  const folder = bench.folder('samples');
  const variables = { FARERO_LAB: labFolder, FARERO_BENCH_SAMPLES: folder };
  // The table goes to stdout, so vitest's report goes to stderr.
  const options = { args: ['--reporter=dot'], output: 2 as const };
  assert.equal(await runIsolated('tools/bench/vitest.config.js', variables, options), 0);

  return Object.entries(TITLES).flatMap(([name, title]) => {
    const samples = JSON.parse(readFileSync(path.join(folder, `${name}.json`), 'utf8')) as Samples;
    const figure = (against: string, side: keyof Samples, atMost?: number): Figure => ({
      what: `From a delegation to the first request of ${title}`,
      unit: 'ms',
      ours: medianOf(samples.ours, 'ms'),
      against: { name: against, value: medianOf(samples[side], 'ms') },
      atMost,
    });
    return [figure('its own start', 'plain', 1.1), figure("the same with farero's settings", 'sameSettings')];
  });
}
