import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { commandOf, installTeam, setAgent, WORKFLOW } from '../agents/team.ts';
import type { BenchFolder, Timed } from '../harness/bench-folder.ts';
import type { Figure } from '../harness/figure.ts';
import { makeLargeRepository, SOURCE_FILE } from '../harness/repositories.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';

const SIZES = [30_000, 100_000];
const ROUNDS = 3;

/** The home folders of a team whose lead writes, and of a lead and a member that only read. */
type Homes = Record<'writing' | 'reading', string>;

interface Receipt {
  run: { tasks: { status: string }[]; report: string; branches: { files: string[] }[] };
}

/**
 * Whole sandboxed runs, from the command's start to its exit, against `git clone --shared` with its checkout. Git's
 * clone and the writer's are left in place, and are not flushed to the disk. The read-only run removes its copy, which
 * its overlay has made the kernel flush. So it is also shown against git's clone and one `rm -rf` of a flushed one.
 */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const [writing, reading] = [installTeam(bench, []), installTeam(bench, ['member'], [])];
  setAgent(writing, commandOf('editing-agent.mjs', SOURCE_FILE));
  setAgent(reading, commandOf('reading-agent.mjs', SOURCE_FILE, 'member'));

  const figures: Figure[] = [];
  for (const files of SIZES) figures.push(...(await measureSize(bench, files, { writing, reading })));
  return figures;
}

async function measureSize(bench: BenchFolder, files: number, homes: Homes): Promise<Figure[]> {
  const cwd = makeLargeRepository(bench, files);
  /** Flushes what the side before has written, so that this one does not pay for it. */
  const flush = (): Timed => bench.time('sync', []);
  const start = (home: string, ...flags: string[]): Timed & Receipt => {
    flush();
    const timed = bench.farero(home, ['workflows', 'start', WORKFLOW, '--json', ...flags], { cwd });
    return { ...timed, ...(JSON.parse(timed.stdout) as Receipt) };
  };
  let [round, clone] = [0, ''];
  // Files can be slower to make just after many were removed, so git does not follow the read-only run.
  const samples = await sampleInTurns(ROUNDS, {
    git() {
      clone = bench.folder(`clone-${files}-${++round}`);
      flush();
      return bench.time('git', ['clone', '--quiet', '--shared', cwd, clone]);
    },
    reading() {
      const sample = start(homes.reading);
      assert.equal(sample.run.report.trim(), readFileSync(path.join(cwd, SOURCE_FILE), 'utf8').trim());
      assert.equal(sample.run.tasks.filter(({ status }) => status === 'completed').length, 2);
      return sample;
    },
    writing() {
      const sample = start(homes.writing, '--worktree');
      assert.deepEqual(sample.run.branches[0]?.files, [SOURCE_FILE]);
      return sample;
    },
  });
  const removal = bench.time('rm', ['-rf', clone]);

  const among = `among ${files.toLocaleString('en')} files`;
  const [writing, reading] = [medianOf(samples.writing, 'ms'), medianOf(samples.reading, 'ms')];
  const against = { name: '`git clone --shared`', value: medianOf(samples.git, 'ms') };
  const withRemoval = { name: 'that and `rm -rf`', value: against.value + removal.ms };
  return [
    {
      what: `A run in a private clone ${among}, with its saving`,
      unit: 'ms',
      ours: writing,
      against,
      atMost: 3,
    },
    { what: `A read-only run ${among}, with its clean-up`, unit: 'ms', ours: reading, against, atMost: 2 },
    { what: 'The same read-only run', unit: 'ms', ours: reading, against: withRemoval },
  ];
}
