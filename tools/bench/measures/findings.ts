import { statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { commandOf, installTeam, setAgent, WORKFLOW } from '../agents/team.ts';
import { commitAll } from '../harness/repositories.ts';
import type { BenchFolder } from '../harness/bench-folder.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';

type Cost = Record<'record' | 'settle' | 'second' | 'last' | 'text' | 'sarif' | 'bytes', number>;

const [FEW, MANY] = [100, 10_000];

/** What each finding costs in a run with the most that one holds, against a run with few. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const cwd = bench.folder('repository');
  const lines = Array.from({ length: MANY }, (_, index) => `call(${index});\n`);
  writeFileSync(path.join(cwd, 'app.js'), lines.join(''));
  commitAll(bench, cwd);

  const perFinding = (count: number): Cost => {
    const home = installTeam(bench, ['reviewer']);
    setAgent(home, commandOf('finding-agent.mjs', String(count)));
    const { stdout } = bench.farero(home, ['workflows', 'start', WORKFLOW, '--read-only', '--findings'], {
      cwd,
    });
    const { laps, settle } = JSON.parse(stdout) as { laps: number[]; settle: number };
    const list = (format: string): number =>
      bench.farero(home, ['runs', 'findings', 'last', '--format', format], { cwd }).ms / count;
    return {
      record: laps.reduce((sum, lap) => sum + lap) / laps.length,
      settle,
      last: laps.at(-1) ?? NaN,
      second: laps[1] ?? NaN,
      text: list('text'),
      sarif: list('sarif'),
      bytes: statSync(path.join(home, 'farero.db')).size / count,
    };
  };
  const { few, many } = await sampleInTurns(3, { few: () => perFinding(FEW), many: () => perFinding(MANY) });
  const compare = (what: string, key: keyof Cost): Figure => ({
    what: `${what}, for each of 10,000 findings`,
    unit: key === 'bytes' ? 'bytes' : 'ms',
    ours: medianOf(many, key),
    against: { name: '100', value: medianOf(few, key) },
    atMost: 1,
  });
  // A short run has more of V8's warming up in each finding, which could hide growth.
  const warmed: Figure = {
    what: 'The last 1,000 findings of 10,000',
    unit: 'ms',
    ours: medianOf(many, 'last'),
    against: { name: 'the second 1,000', value: medianOf(many, 'second') },
    atMost: 1.2,
  };
  return [
    compare('Reporting', 'record'),
    compare('Reading and settling', 'settle'),
    warmed,
    compare('runs findings', 'text'),
    compare('runs findings --format sarif', 'sarif'),
    compare('The database', 'bytes'),
  ];
}
