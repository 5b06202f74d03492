import { FareroError, messageOf } from '@farero/base';
import {
  HEARTBEAT_TIMEOUT_MS,
  STUCK,
  UNFIT,
  type Order,
  type OwnActivities,
  type SharedActivities,
  type StintName,
} from '../protocol.ts';
import { loadSdk } from '../sdk.ts';
import type { HostedRun } from './hosted-run.ts';
import { Unfit } from './fitness.ts';
import type { Site } from './site.ts';
import { serveStint } from './stint.ts';

interface Stay {
  stint: number;
  host?: HostedRun;
  /** Rejects if the stint ended for a fault. */
  over: Promise<void>;
}

export function activitiesOf(site: Site): { shared: SharedActivities; own: OwnActivities } {
  const { Context, ApplicationFailure } = loadSdk(site.engine.home, 'activity');
  const stays = new Map<string, Stay>();

  async function beating(work: Promise<unknown>): Promise<void> {
    const context = Context.current();
    const timer = setInterval(() => context.heartbeat(), HEARTBEAT_TIMEOUT_MS / 10);
    await work.finally(() => clearInterval(timer));
  }

  function host({ run, stint }: StintName): Promise<void> {
    const known = stays.get(run);
    // One that comes late must not take the place of the stint that gets the orders.
    if (known && known.stint >= stint) return beating(known.stint === stint ? known.over : Promise.resolve());
    // An earlier stint of the run may still be leaving the same folder.
    const before = known?.over.catch(() => undefined);
    const serve = async (): Promise<void> => {
      await before;
      try {
        await serveStint(site, { run, stint }, (hosted) => (stay.host = hosted));
      } catch (error) {
        throw failureOf(run, error);
      } finally {
        if (stays.get(run) === stay) stays.delete(run);
      }
    };
    const stay: Stay = { stint, over: serve() };
    stays.set(run, stay);
    // Its cancellation is ignored, since continue-as-new causes one too. The history says when a stint is over.
    return beating(stay.over);
  }

  function failureOf(run: string, error: unknown): Error {
    const message = error instanceof FareroError ? `${error.message} ${error.hint}` : messageOf(error);
    site.note(
      `Run ${run} ${error instanceof Unfit ? 'is left to other workers' : 'has stopped here'}: ${message}`,
    );
    const isTheRuns = error instanceof FareroError && error.status !== 'unavailable';
    return ApplicationFailure.create({
      message,
      type: error instanceof Unfit ? UNFIT : isTheRuns ? STUCK : 'lost',
    });
  }

  function stayOf({ run, stint }: StintName): Stay | undefined {
    const stay = stays.get(run);
    return stay?.stint === stint ? stay : undefined;
  }

  /** An order for a stint that has ended needs no answer of its own: the lease has given it. */
  async function obey(name: StintName, order: Order): Promise<void> {
    const done = stayOf(name)?.host?.obey(order);
    if (done === undefined) return;
    // A shutdown cancels it too. To fail then would end the stint before its work is pushed.
    const dropped = Context.current().cancelled.catch((error: unknown) => {
      if (site.signal.aborted) return done;
      throw error;
    });
    await beating(Promise.race([done, dropped]));
  }

  return {
    shared: { host, record: (entry) => Promise.resolve(entry) },
    own: {
      host,
      hold: (name) => beating(stayOf(name)?.over ?? Promise.resolve()),
      runTurn: obey,
      stopAgent: obey,
      runChecks: obey,
      finish: obey,
      leave: obey,
    },
  };
}
