import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { commandOf, installTeam, setAgent, WORKFLOW } from '../agents/team.ts';
import type { Figure } from '../harness/figure.ts';
import { fillFolder, makeLargeRepository, makeRepository } from '../harness/repositories.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';
import type { BenchFolder } from '../harness/bench-folder.ts';

/** 100,000 files, and 2 GB. */
const DEPENDENCIES = { packages: 2000, files: 50, bytes: 20_000 };

interface Receipt {
  run: { report: string; changes: { count: number } };
}

/** How much longer a writer in place waits for its first prompt in a large clean checkout than in a tiny one. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const [home, tiny, large] = [installTeam(bench, []), makeRepository(bench), makeLargeCheckout(bench)];
  setAgent(home, commandOf('clock-agent.mjs'));
  const start = (cwd: string): { ms: number; endMs: number } => {
    const began = Date.now();
    const { stdout } = bench.farero(home, ['workflows', 'start', WORKFLOW, '--json'], { cwd });
    const { report, changes } = (JSON.parse(stdout) as Receipt).run;
    assert.equal(changes.count, 0);
    return { ms: Number(report) - began, endMs: Date.now() - Number(report) };
  };
  const samples = await sampleInTurns(7, {
    tiny: () => start(tiny),
    large: () => start(large),
    converting() {
      const attributes = path.join(large, '.git/info/attributes');
      writeFileSync(attributes, '* text=auto\n');
      const sample = start(large);
      rmSync(attributes);
      return sample;
    },
    status: () => ({ ms: bench.time('git', ['status'], { cwd: large }).ms, endMs: 0 }),
  });
  const beyondTiny = (key: 'ms' | 'endMs', side = samples.large): number =>
    medianOf(side, key) - medianOf(samples.tiny, key);
  const against = { name: '`git status`', value: medianOf(samples.status, 'ms') };
  const where = 'among 100,000 files and 2 GB of `node_modules`, beyond a tiny repository';
  return [
    { what: `A writer's start ${where}`, unit: 'ms', ours: beyondTiny('ms'), against, atMost: 3 },
    { what: 'The same with `* text=auto`', unit: 'ms', ours: beyondTiny('ms', samples.converting), against },
    { what: 'The end of that run, which finds what changed', unit: 'ms', ours: beyondTiny('endMs'), against },
  ];
}

function makeLargeCheckout(bench: BenchFolder): string {
  const cwd = makeLargeRepository(bench, 100_000);
  const code = Buffer.alloc(DEPENDENCIES.bytes, 'x');
  for (let number = 0; number < DEPENDENCIES.packages; number++) {
    const folder = path.join(cwd, `node_modules/package-${number}`);
    fillFolder(folder, 4, () => code);
    fillFolder(path.join(folder, 'lib'), DEPENDENCIES.files - 4, () => code);
  }
  bench.time('sync', []);
  return cwd;
}
