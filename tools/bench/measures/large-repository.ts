import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { commandOf, installTeam, setAgent, WORKFLOW } from '../agents/team.ts';
import type { BenchFolder, Timed } from '../harness/bench-folder.ts';
import type { Figure } from '../harness/figure.ts';
import { makeLargeRepository, SOURCE_FILE } from '../harness/repositories.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';

const SIZES = [
  { files: 30_000, rounds: 5 },
  { files: 100_000, rounds: 3 },
];

interface Receipt {
  run: { tasks: { status: string }[]; report: string; branches: { files: string[] }[] };
}

/**
 * Whole sandboxed runs, from the command's start to its exit, against `git clone --shared` with its checkout. Git's
 * clone and the writer's are both left in place. The read-only run also removes its copy, which git is not asked to do.
 */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const [writing, reading] = [installTeam(bench, []), installTeam(bench, ['member'], [])];
  setAgent(writing, commandOf('editing-agent.mjs', SOURCE_FILE));
  setAgent(reading, commandOf('reading-agent.mjs', SOURCE_FILE, 'member'));

  const figures: Figure[] = [];
  for (const { files, rounds } of SIZES) {
    const cwd = makeLargeRepository(bench, files);
    const start = (home: string, ...flags: string[]): Timed & Receipt => {
      const timed = bench.farero(home, ['workflows', 'start', WORKFLOW, '--json', ...flags], { cwd });
      return { ...timed, ...(JSON.parse(timed.stdout) as Receipt) };
    };
    /** Flushes what a side has written, so that the next one does not pay for it. */
    const flushed = (side: () => Timed) => (): Timed => {
      const timed = side();
      bench.time('sync', []);
      return timed;
    };
    let clones = 0;
    const samples = await sampleInTurns(rounds, {
      git: flushed(() => bench.time('git', ['clone', '--quiet', '--shared', cwd, `${cwd}-${++clones}`])),
      writing: flushed(() => {
        const sample = start(writing, '--worktree');
        assert.deepEqual(sample.run.branches[0]?.files, [SOURCE_FILE]);
        return sample;
      }),
      reading: flushed(() => {
        const sample = start(reading);
        assert.equal(sample.run.report.trim(), readFileSync(path.join(cwd, SOURCE_FILE), 'utf8').trim());
        assert.equal(sample.run.tasks.filter(({ status }) => status === 'completed').length, 2);
        return sample;
      }),
    });
    const against = { name: '`git clone --shared`', value: medianOf(samples.git, 'ms') };
    const figure = (what: string, side: Timed[], atMost: number): Figure => ({
      what: `${what}, among ${files.toLocaleString('en')} files`,
      unit: 'ms',
      ours: medianOf(side, 'ms'),
      against,
      atMost,
    });
    figures.push(
      figure('A run in a private clone, with the saving of its branch', samples.writing, 3),
      figure('A read-only run of a lead and a member, with the removal of its copy', samples.reading, 2),
    );
  }
  return figures;
}
