// The program that owns a detached run. It gets one job from `detach.ts`, acknowledges it, and then runs alone.
import { FareroError, messageOf } from '@farero/base';
import { gatherResources } from '@farero/planner';
import { Engine } from '@farero/store';
import type { Acknowledgement, OwnerJob } from './detach.ts';
import { ownNewRun } from './start.ts';
import { takeOver } from './take-over.ts';

const stop = new AbortController();
// Not `once`: the handler that execa and proper-lockfile add kills the process if it finds no other listener.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(name, () => (stop.signal.aborted ? process.exit(1) : stop.abort(name)));
// Nobody reads stderr once the job is acknowledged. Faults go to the run's log.
process.stderr.on('error', () => undefined);

process.once('message', (job: OwnerJob) => void carryOut(job));

async function carryOut(job: OwnerJob): Promise<void> {
  const engine = new Engine({ home: job.home });
  const warnings: string[] = [];
  const options = {
    signal: stop.signal,
    mayWait: true,
    onStart: (): void => acknowledge({ taken: true, warnings }),
    onWarning: (text: string): void => {
      if (process.connected) warnings.push(text);
    },
  };
  try {
    const view =
      'plan' in job
        ? await ownNewRun(
            engine,
            job.run,
            { plan: job.plan, resources: await gatherResources(engine, job.plan) },
            options,
          )
        : await takeOver(engine, job.run, {
            ...options,
            limits: job.limits,
            allowHosts: job.allowHosts,
            request: job.request,
          });
    acknowledge({ taken: view !== undefined, warnings });
  } catch (error) {
    const unexpected = {
      status: 'failed',
      code: 'unexpected',
      hint: 'Try it without --detach.',
      details: {},
    } as const;
    const { status, code, hint, details } = error instanceof FareroError ? error : unexpected;
    acknowledge({ error: { status, code, message: messageOf(error), hint, details } });
  } finally {
    engine.close();
  }
}

/** The parent disconnects after the first answer, and may have died before it. */
function acknowledge(answer: Acknowledgement): void {
  if (process.connected) process.send?.(answer, undefined, undefined, () => undefined);
}
