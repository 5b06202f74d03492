import { FareroError, messageOf } from '@farero/base';
import {
  HEARTBEAT_TIMEOUT_MS,
  RUN_FAULT,
  UNSUPPORTED,
  type EffectRequest,
  type OwnActivities,
  type SharedActivities,
  type LeaseId,
} from '../protocol.ts';
import { loadSdk } from '../sdk.ts';
import type { HostedRun } from './hosted-run.ts';
import { UnsupportedRun } from './requirements.ts';
import type { WorkerContext } from './context.ts';
import { serveLease } from './serve-lease.ts';

interface ActiveLease {
  stint: number;
  host?: HostedRun;
  over: Promise<void>;
}

export function activitiesOf(worker: WorkerContext): { shared: SharedActivities; own: OwnActivities } {
  const { Context, ApplicationFailure } = loadSdk(worker.engine.home, 'activity');
  const leases = new Map<string, ActiveLease>();

  async function heartbeat(work: Promise<unknown>): Promise<void> {
    const context = Context.current();
    const timer = setInterval(() => context.heartbeat(), HEARTBEAT_TIMEOUT_MS / 10);
    await work.finally(() => clearInterval(timer));
  }

  function host({ run, stint }: LeaseId): Promise<void> {
    const known = leases.get(run);
    // A late offer must not replace the current lease.
    if (known && known.stint >= stint) return hold({ run, stint });
    // An earlier lease of the run may still be clearing the same folder.
    const over = Promise.allSettled([known?.over])
      .then(() => serveLease(worker, { run, stint }, (hosted) => (lease.host = hosted)))
      .catch((error: unknown) => {
        throw failureOf(run, error);
      })
      .finally(() => {
        if (leases.get(run) === lease) leases.delete(run);
      });
    const lease: ActiveLease = { stint, over };
    leases.set(run, lease);
    // Cancellation is ignored, since continue-as-new causes one too. The history says when a lease ends.
    return heartbeat(over);
  }

  function hold(id: LeaseId): Promise<void> {
    return heartbeat(findLease(id)?.over ?? Promise.resolve());
  }

  function failureOf(run: string, error: unknown): Error {
    const message = error instanceof FareroError ? `${error.message} ${error.hint}` : messageOf(error);
    worker.note(
      `Run ${run} ${error instanceof UnsupportedRun ? 'is left to other workers' : 'has stopped here'}: ${message}`,
    );
    const isRunFault = error instanceof FareroError && error.status !== 'unavailable';
    return ApplicationFailure.create({
      message,
      type: error instanceof UnsupportedRun ? UNSUPPORTED : isRunFault ? RUN_FAULT : 'lost',
    });
  }

  function findLease({ run, stint }: LeaseId): ActiveLease | undefined {
    const lease = leases.get(run);
    return lease?.stint === stint ? lease : undefined;
  }

  /** A request for an ended lease does nothing, since `host` has reported the end. */
  async function apply(id: LeaseId, request: EffectRequest): Promise<void> {
    const done = findLease(id)?.host?.apply(request);
    if (done === undefined) return;
    // A shutdown also cancels activities. Failing then would end the lease before its work is pushed.
    const dropped = Context.current().cancelled.catch((error: unknown) => {
      if (worker.signal.aborted) return done;
      throw error;
    });
    await heartbeat(Promise.race([done, dropped]));
  }

  return {
    shared: { host, record: (entry) => Promise.resolve(entry) },
    own: { host, hold, runTurn: apply, stopAgent: apply, runChecks: apply, finish: apply, leave: apply },
  };
}
