// The program that owns a detached run. It takes one order, acknowledges it, and is on its own from then on.
import { FareroError, messageOf } from '@farero/base';
import { gatherResources } from '@farero/planner';
import { Engine } from '@farero/store';
import type { Acknowledgement, OwnerJob } from './detach.ts';
import { ownNewRun } from './start.ts';
import { takeOver } from './take-over.ts';

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => stop.abort(name));
// Nobody reads it once the order is acknowledged. Faults go to the run's log.
process.stderr.on('error', () => undefined);

process.once('message', (order: OwnerJob) => void carryOut(order));

async function carryOut(order: OwnerJob): Promise<void> {
  const engine = new Engine({ home: order.home });
  const options = { signal: stop.signal, mayWait: true, onStart: (): void => acknowledge({ taken: true }) };
  try {
    const view =
      'plan' in order
        ? await ownNewRun(
            engine,
            order.run,
            { plan: order.plan, resources: await gatherResources(engine, order.plan) },
            options,
          )
        : await takeOver(engine, order.run, {
            ...options,
            limits: order.limits,
            allowHosts: order.allowHosts,
            request: order.request,
          });
    acknowledge({ taken: view !== undefined });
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

/** The sender hangs up after the first, and may have died before it. */
function acknowledge(answer: Acknowledgement): void {
  if (process.connected) process.send?.(answer, undefined, undefined, () => undefined);
}
