import { setTimeout } from 'node:timers/promises';
import { codeOf, engineVersion, FareroError, messageOf } from '@farero/base';
import { loadTraceSender, traceTarget } from '@farero/history';
import type { Host } from '../host/host.ts';

const SEND_EVERY_MS = 5000;
/** How long a run that has stopped waits for the collector. */
const PATIENCE_MS = 2000;

type Owner = Pick<Host, 'engine' | 'run' | 'log' | 'options'>;

/** Sends the run's trace if the environment asks for it. Gives the function that sends the rest, which never throws. */
export function startTracing(owner: Owner): () => Promise<void> {
  const [stopping, over] = [new AbortController(), new AbortController()];
  let warned = false;
  const warn = (error: unknown): void => {
    if (over.signal.aborted) return;
    // A refusal by every address of a host has a code and no message.
    const why = messageOf(error) || (codeOf(error) ?? '');
    const hint = error instanceof FareroError ? error.hint : 'Check the collector and the OTEL_* variables.';
    const message = `The trace was not sent in full: ${why.replace(/\.$/, '')}. ${hint}`;
    owner.log.warn(message);
    if (!warned) owner.options.onWarning?.(message);
    warned = true;
  };

  async function trace(): Promise<void> {
    const target = traceTarget(process.env);
    if (target === undefined) return;
    const TraceSender = await loadTraceSender();
    const sender = new TraceSender(owner.engine, owner.run.id, target, engineVersion);
    for (let last = false; !last;) {
      last = await setTimeout(SEND_EVERY_MS, false, { signal: stopping.signal }).catch(() => true);
      await sender.send(over.signal).catch(warn);
    }
    await sender.close();
  }

  const tracing = trace()
    .catch(warn)
    .catch(() => undefined);
  return async () => {
    stopping.abort();
    const impatience = setTimeout(PATIENCE_MS, undefined, { signal: over.signal }).then(() =>
      warn(`the collector did not take it within ${PATIENCE_MS / 1000} seconds`),
    );
    await Promise.race([tracing, impatience.catch(() => undefined)]);
    over.abort();
  };
}
