import { isRefusal } from '@farero/base';
import type { HostPort } from './host-port.ts';

/** A refusal names something that the person can mend, so it pauses the run. Any other error is a fault. */
export function pauseOrAbandon(host: Pick<HostPort, 'dispatch' | 'abandon'>, error: unknown): void {
  if (isRefusal(error))
    host.dispatch({ type: 'pause', reason: { code: error.code, message: error.message } });
  else host.abandon(error);
}
