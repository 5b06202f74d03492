import assert from 'node:assert/strict';
import type { RunView } from '@farero/history';
import { bundleProgram } from '../delegating/bundle.ts';
import { PausedRun } from '../delegating/paused-run.ts';
import { RESUMED_REPORT } from '../delegating/team.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sideBySide } from '../harness/sample.ts';
import type { Site, Timed } from '../harness/site.ts';

/** The whole of `runs resume`, for a run that has only its lead's last turn left. */
export async function measure(site: Site): Promise<Figure[]> {
  const program = await bundleProgram(site.folder('engine'));
  const [small, large] = [new PausedRun(site, program, 10), new PausedRun(site, program, 10_000)];
  const compare = async (
    what: string,
    resume: (run: PausedRun) => Timed,
    atMost?: number,
  ): Promise<Figure> => {
    const samples = await sideBySide(5, { small: () => resume(small), large: () => resume(large) });
    return {
      what: `\`${what}\` with 10,000 finished tasks`,
      unit: 'ms',
      ours: medianOf(samples.large, 'ms'),
      against: { name: '10 tasks', value: medianOf(samples.small, 'ms') },
      atMost,
    };
  };
  return [await compare('runs resume', forPerson, 1.5), await compare('runs resume --json', forProgram)];
}

function forPerson(run: PausedRun): Timed {
  const timed = run.resume();
  assert.equal(timed.stdout.trim(), RESUMED_REPORT);
  return timed;
}

function forProgram(run: PausedRun): Timed {
  const timed = run.resume('--json');
  const { report, tasks } = (JSON.parse(timed.stdout) as { run: RunView }).run;
  assert.equal(report, RESUMED_REPORT);
  assert.equal(tasks.filter(({ status }) => status === 'completed').length, run.finished + 1);
  return timed;
}
