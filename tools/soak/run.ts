// Usage: run.ts [--kills 200] [--seed N] [--jobs 2] [--story NAME]... [--farero FILE]
// Kills farero's commands at seeded moments, and exits 1 if anything is the worse for it. Needs Linux and bubblewrap.
import { randomInt } from 'node:crypto';
import { mkdtemp, readdir, realpath, rmdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { dist } from '../paths.mjs';
import { ensureBuild } from '../setup/steps.mjs';
import { findLeftovers } from './checks/leftovers.ts';
import { describeKills } from './figures.ts';
import { playStory } from './play-story.ts';
import { seeded } from './random.ts';
import { Schedule } from './schedule.ts';
import { Site } from './site.ts';
import { clone } from './stories/clone.ts';
import { findings } from './stories/findings.ts';
import { inPlace } from './stories/in-place.ts';
import { layers } from './stories/layers.ts';
import { quota } from './stories/quota.ts';
import { team } from './stories/team.ts';
import { Trial, type Story } from './trial.ts';

/** The quota's is first, so that other jobs work while it waits. */
const STORIES = [quota, team, layers, findings, inPlace, clone];

const { values } = parseArgs({
  options: {
    kills: { type: 'string', default: '200' },
    seed: { type: 'string', default: String(randomInt(1, 1_000_000)) },
    jobs: { type: 'string', default: '2' },
    story: { type: 'string', multiple: true },
    farero: { type: 'string' },
  },
});
const [kills, seed, jobs] = [count('kills'), count('seed'), count('jobs')];
const stories = values.story?.map(findStory) ?? STORIES;
if (values.farero === undefined && !ensureBuild()) process.exit(1);

const farero = path.resolve(values.farero ?? path.join(dist, 'farero.js'));
const folder = await realpath(await mkdtemp(path.join(tmpdir(), 'farero-soak-')));
const schedule = new Schedule(stories, kills);
const began = Date.now();
const faults: string[] = [];

console.log(`Seed: ${seed}`);
await Promise.all(Array.from({ length: jobs }, work));
if (faults.length === 0) await checkEnd();
console.log(
  describeKills(
    schedule.kills,
    stories.flatMap(({ phases }) => phases),
  ).join('\n'),
);
console.log(`Time: ${Math.round((Date.now() - began) / 1000)} s`);
if (faults.length > 0) {
  console.log(`FAILED. What is left is kept in ${folder}`);
  process.exitCode = 1;
} else {
  await rmdir(folder);
  console.log('No faults.');
}

async function work(): Promise<void> {
  for (let turn = schedule.next(); turn && faults.length === 0; turn = schedule.next()) {
    const { number, round, story, tries } = turn;
    const site = new Site(path.join(folder, `run-${number}`));
    await site.create();
    const isSandboxed = (seed + round + STORIES.indexOf(story)) % 2 === 1;
    const trial = new Trial({ farero, site, random: seeded(seed, number), isSandboxed, tries });
    const found = await playStory(story, trial);
    schedule.end(turn, trial.kills);
    report(`Run ${number}, ${story.name}: ${trial.kills.length} of ${tries.length} kills landed`, found);
  }
}

/** Each sound story has removed its site, so whatever is there now was made by something that outlived it. */
async function checkEnd(): Promise<void> {
  const leftovers = await findLeftovers(folder);
  const strays = (await readdir(folder)).map((name) => `${name} came back after it was removed.`);
  const found = [...leftovers, ...strays, ...schedule.check()];
  if (found.length > 0) report('At the end:', found);
}

function report(heading: string, found: string[]): void {
  faults.push(...found);
  console.log([heading, ...found].join('\n  '));
}

function count(flag: 'kills' | 'seed' | 'jobs'): number {
  const least = flag === 'seed' ? 0 : 1;
  if (/^\d+$/.test(values[flag]) && Number(values[flag]) >= least) return Number(values[flag]);
  return refuse(`--${flag} takes a whole number from ${least}, not "${values[flag]}".`);
}

function findStory(name: string): Story {
  const names = STORIES.map((story) => story.name).join(', ');
  return (
    STORIES.find((story) => story.name === name) ?? refuse(`--story takes one of ${names}, not "${name}".`)
  );
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}
