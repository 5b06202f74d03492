import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { BenchFolder, Timed } from '../harness/bench-folder.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';

const BODY = 'Read the change, and report each defect with its file and line.\n'.repeat(64);

/** Listing agent files of 4 kB, and planning a run that names none of them. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const home = bench.folder('home');
  const [none, few, many] = [project(bench, 0), project(bench, 100), project(bench, 1000)];
  const list = (cwd: string, count: number): Timed => {
    const timed = bench.farero(home, ['roles', 'list'], { cwd });
    const listed = timed.stdout.split('\n.claude/').length - 1;
    if (listed !== count) throw new Error(`${listed} of ${count} agent files were listed.`);
    return timed;
  };
  const plan = (cwd: string): Timed =>
    bench.farero(home, ['workflows', 'plan', 'change-build/change-build', 'Go.', '--simulate'], { cwd });
  const samples = await sampleInTurns(7, {
    listFew: () => list(few, 100),
    listMany: () => list(many, 1000),
    planNone: () => plan(none),
    planMany: () => plan(many),
  });
  return [
    {
      what: '`roles list` with 1,000 agent files',
      unit: 'ms',
      ours: medianOf(samples.listMany, 'ms'),
      against: { name: '100 files', value: medianOf(samples.listFew, 'ms') },
      atMost: 10,
    },
    {
      what: '`workflows plan` beside 1,000 agent files, naming none',
      unit: 'ms',
      ours: medianOf(samples.planMany, 'ms'),
      against: { name: 'no files', value: medianOf(samples.planNone, 'ms') },
    },
  ];
}

function project(bench: BenchFolder, count: number): string {
  const cwd = bench.folder(`project-${count}`);
  for (let number = 0; number < count; number++) {
    const folder = path.join(cwd, '.claude/agents', `team-${number % 10}`);
    mkdirSync(folder, { recursive: true });
    const keys = `name: agent-${number}\ndescription: Use when: a review is due\ntools: Read, Grep\nmodel: opus`;
    writeFileSync(path.join(folder, `agent-${number}.md`), `---\n${keys}\n---\n${BODY}`);
  }
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid'];
  for (const args of [
    ['init', '-b', 'main'],
    ['add', '.'],
    ['commit', '--allow-empty', '-m', 'Begin'],
  ])
    bench.time('git', [...identity, ...args], { cwd });
  return cwd;
}
