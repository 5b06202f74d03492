import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../paths.mjs';
import { commitAll } from '../harness/repositories.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';
import type { BenchFolder } from '../harness/bench-folder.ts';
import { seedRuns } from '../../testing/seed.ts';

/** Other people's packages are not part of the repository. Any with a template of its own name will do. */
const PACKAGE = path.resolve(process.env.FARERO_BENCH_PACKAGE ?? path.join(root, 'examples/change-review'));

/** Three short commands against an empty Node program. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const [home, cwd] = [bench.folder('home'), bench.folder('repository')];
  writeFileSync(path.join(cwd, 'a.txt'), 'a\n');
  commitAll(bench, cwd);
  seedRuns(home, 100);
  const { stdout } = bench.farero(home, ['plugins', 'install', PACKAGE, '--yes', '--json']);
  const { name } = JSON.parse(stdout) as { name: string };

  const samples = await sampleInTurns(41, {
    node: () => bench.time(process.execPath, ['-e', '0']),
    list: () => bench.farero(home, ['runs', 'list']),
    validate: () => bench.farero(home, ['plugins', 'validate', PACKAGE]),
    plan: () => bench.farero(home, ['workflows', 'plan', `${name}/${name}`, '--simulate'], { cwd }),
  });
  const against = { name: '`node -e 0`', value: medianOf(samples.node, 'ms') };
  const figure = (what: string, key: keyof typeof samples, atMost: number): Figure => ({
    what,
    unit: 'ms',
    ours: medianOf(samples[key], 'ms'),
    against,
    atMost,
  });
  return [
    figure('`runs list`', 'list', 3.5),
    figure(`\`plugins validate\` on ${name}`, 'validate', 3.5),
    figure('`workflows plan --simulate`', 'plan', 6),
  ];
}
