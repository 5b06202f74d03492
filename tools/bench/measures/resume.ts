import assert from 'node:assert/strict';
import type { RunView } from '@farero/history';
import { bundleProgram } from '../delegating/bundle.ts';
import { PausedRun, type Resumed } from '../delegating/paused-run.ts';
import { RESUMED_REPORT } from '../delegating/team.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sideBySide } from '../harness/sample.ts';
import type { Site } from '../harness/site.ts';

/** `runs resume`, for a run that has only its lead's last turn left. */
export async function measure(site: Site): Promise<Figure[]> {
  const program = await bundleProgram(site.folder('engine'));
  const [small, large] = [new PausedRun(site, program, 10), new PausedRun(site, program, 10_000)];
  const samples = await sideBySide(7, { small: () => forPerson(small), large: () => forPerson(large) });
  const json = await sideBySide(3, { small: () => forProgram(small), large: () => forProgram(large) });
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

function forPerson(run: PausedRun): Resumed {
  const timed = run.resume();
  assert.equal(timed.stdout.trim(), RESUMED_REPORT);
  return timed;
}

function forProgram(run: PausedRun): Resumed {
  const timed = run.resume('--json');
  const { report, tasks } = (JSON.parse(timed.stdout) as { run: RunView }).run;
  assert.equal(report, RESUMED_REPORT);
  assert.equal(tasks.filter(({ status }) => status === 'completed').length, run.finished + 1);
  return timed;
}
