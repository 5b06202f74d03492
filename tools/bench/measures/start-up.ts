import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../paths.mjs';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sideBySide } from '../harness/sample.ts';
import type { Site } from '../harness/site.ts';
import { seedRuns } from '../../testing/seed.ts';

/** Other people's packages are not part of the repository. Any with a template of its own name will do. */
const PACKAGE = path.resolve(process.env.FARERO_BENCH_PACKAGE ?? path.join(root, 'examples/change-review'));

/** Three short commands against an empty Node program. */
export async function measure(site: Site): Promise<Figure[]> {
  const [home, cwd] = [site.folder('home'), site.folder('repository')];
  const git = (...args: string[]): unknown =>
    site.time('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', ...args], { cwd });
  writeFileSync(path.join(cwd, 'a.txt'), 'a\n');
  git('init', '--initial-branch=main');
  git('add', '.');
  git('commit', '--message=Begin');
  seedRuns(home, 100);
  const { stdout } = site.farero(home, ['plugins', 'install', PACKAGE, '--yes', '--json']);
  const { name } = JSON.parse(stdout) as { name: string };

  const { node, ...commands } = await sideBySide(41, {
    node: () => site.time(process.execPath, ['-e', '0']),
    [`\`plugins validate\` on ${name}`]: () => site.farero(home, ['plugins', 'validate', PACKAGE]),
    '`workflows plan --simulate`': () =>
      site.farero(home, ['workflows', 'plan', `${name}/${name}`, '--simulate'], { cwd }),
    '`runs list`': () => site.farero(home, ['runs', 'list']),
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
