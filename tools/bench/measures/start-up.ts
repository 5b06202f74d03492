import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../paths.mjs';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';
import type { BenchFolder } from '../harness/bench-folder.ts';
import { seedRuns } from '../../testing/seed.ts';

/** Other people's packages are not part of the repository. Any with a template of its own name will do. */
const PACKAGE = path.resolve(process.env.FARERO_BENCH_PACKAGE ?? path.join(root, 'examples/change-review'));

/** Three short commands against an empty Node program. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const [home, cwd] = [bench.folder('home'), bench.folder('repository')];
  const git = (...args: string[]): unknown =>
    bench.time('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', ...args], { cwd });
  writeFileSync(path.join(cwd, 'a.txt'), 'a\n');
  git('init', '--initial-branch=main');
  git('add', '.');
  git('commit', '--message=Begin');
  seedRuns(home, 100);
  const { stdout } = bench.farero(home, ['plugins', 'install', PACKAGE, '--yes', '--json']);
  const { name } = JSON.parse(stdout) as { name: string };

  const { node, ...commands } = await sampleInTurns(41, {
    node: () => bench.time(process.execPath, ['-e', '0']),
    [`\`plugins validate\` on ${name}`]: () => bench.farero(home, ['plugins', 'validate', PACKAGE]),
    '`workflows plan --simulate`': () =>
      bench.farero(home, ['workflows', 'plan', `${name}/${name}`, '--simulate'], { cwd }),
    '`runs list`': () => bench.farero(home, ['runs', 'list']),
  });
  const against = { name: '`node -e 0`', value: medianOf(node ?? [], 'ms') };
  return Object.entries(commands).map(([what, samples]) => ({
    what,
    unit: 'ms',
    ours: medianOf(samples, 'ms'),
    against,
    atMost: 2.5,
  }));
}
