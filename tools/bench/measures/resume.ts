import assert from 'node:assert/strict';
import type { RunView } from '@farero/history';
import { bundleProgram } from '../delegating/bundle.ts';
import { PausedRun, type Resumed } from '../delegating/paused-run.ts';
import { RESUMED_REPORT } from '../delegating/team.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';
import type { BenchFolder } from '../harness/bench-folder.ts';

/** `runs resume`, for a run that has only its lead's last turn left. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const program = await bundleProgram(bench.folder('engine'));
  const [small, large] = [new PausedRun(bench, program, 10), new PausedRun(bench, program, 10_000)];
  const samples = await sampleInTurns(7, {
    small: () => resumeAsText(small),
    large: () => resumeAsText(large),
  });
  const json = await sampleInTurns(3, { small: () => resumeAsJson(small), large: () => resumeAsJson(large) });
  const compare = (what: string, of: typeof samples, key: 'ms' | 'untilReport', atMost?: number): Figure => ({
    what: `Resume with 10,000 finished tasks, ${what}`,
    unit: 'ms',
    ours: medianOf(of.large, key),
    against: { name: '10 tasks', value: medianOf(of.small, key) },
    atMost,
  });
  return [
    compare('until the lead has reported', samples, 'untilReport', 1.5),
    compare('the whole command', samples, 'ms', 1.5),
    compare('the whole command with `--json`', json, 'ms'),
  ];
}

function resumeAsText(run: PausedRun): Resumed {
  const timed = run.resume();
  assert.equal(timed.stdout.trim(), RESUMED_REPORT);
  return timed;
}

function resumeAsJson(run: PausedRun): Resumed {
  const timed = run.resume('--json');
  const { report, tasks } = (JSON.parse(timed.stdout) as { run: RunView }).run;
  assert.equal(report, RESUMED_REPORT);
  assert.equal(tasks.filter(({ status }) => status === 'completed').length, run.finished + 1);
  return timed;
}
