// Usage: run.ts [--kills 200] [--seed N] [--jobs 2] [--farero FILE]
// Kills the owners of simulated runs at seeded moments, and exits 1 if a run is the worse for it. Linux only.
import { randomInt } from 'node:crypto';
import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { dist } from '../paths.mjs';
import { ensureBuild } from '../setup/steps.mjs';
import { describeSoak } from './figures.ts';
import { seeded } from './random.ts';
import { Site } from './site.ts';
import { soakRun, type Outcome } from './soak-run.ts';

const { values } = parseArgs({
  options: {
    kills: { type: 'string', default: '200' },
    seed: { type: 'string', default: String(randomInt(1, 1_000_000)) },
    jobs: { type: 'string', default: '2' },
    farero: { type: 'string' },
  },
});
const [killsLeft, seed, jobs] = [count('kills'), count('seed'), count('jobs')];
if (values.farero === undefined && !ensureBuild()) process.exit(1);

const soak = { farero: path.resolve(values.farero ?? path.join(dist, 'farero.js')), killsLeft };
const folder = await realpath(await mkdtemp(path.join(tmpdir(), 'farero-soak-')));
const began = Date.now();
const outcomes: Outcome[] = [];
let runCount = 0;

console.log(`Seed: ${seed}`);
await Promise.all(Array.from({ length: jobs }, work));
console.log([...describeSoak(outcomes), `Time: ${Math.round((Date.now() - began) / 1000)} s`].join('\n'));
if (hasFailed()) {
  console.log(`FAILED. The runs are kept in ${folder}`);
  process.exitCode = 1;
} else {
  // Revisions are read-only.
  await execa('chmod', ['-R', 'u+w', folder]);
  await execa('rm', ['-rf', folder]);
  console.log('No faults.');
}

async function work(): Promise<void> {
  while (soak.killsLeft > 0 && !hasFailed()) {
    const number = ++runCount;
    const site = new Site(path.join(folder, `run-${number}`));
    const outcome = await soakRun(soak, site, number % 2 === 1 ? 'auto' : 'off', seeded(seed, number));
    outcomes.push(outcome);
    console.log([`Run ${number}: kills ${outcome.kills.length}`, ...outcome.faults].join('\n  '));
  }
}

function hasFailed(): boolean {
  return outcomes.some((outcome) => outcome.faults.length > 0);
}

function count(flag: 'kills' | 'seed' | 'jobs'): number {
  const least = flag === 'seed' ? 0 : 1;
  if (/^\d+$/.test(values[flag]) && Number(values[flag]) >= least) return Number(values[flag]);
  console.error(`--${flag} takes a whole number from ${least}, not "${values[flag]}".`);
  process.exit(2);
}
