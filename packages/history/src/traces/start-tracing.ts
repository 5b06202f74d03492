import { setTimeout } from 'node:timers/promises';
import { codeOf, engineVersion, FareroError, messageOf, waitAtMost } from '@farero/base';
import type { Store } from '@farero/store';
import { traceTarget } from './target.ts';

const SEND_EVERY_MS = 5000;
const LAST_SEND_TIMEOUT_MS = 2000;

/** Sends the run's trace, if the environment asks for it. Gives a function that sends the rest and never throws. */
export function startTracing(
  store: Store,
  run: string,
  onFailure: (warning: string, isFirst: boolean) => void,
): () => Promise<void> {
  // `stopping` asks for the last send. After `stopped`, nothing may be sent or reported.
  const [stopping, stopped] = [new AbortController(), new AbortController()];
  let warned = false;
  let hasBegun = false;
  const warn = (error: unknown): void => {
    if (stopped.signal.aborted) return;
    // When every address of a host refuses, the error has a code and no message.
    const why = messageOf(error) || (codeOf(error) ?? '');
    const hint = error instanceof FareroError ? error.hint : 'Check the collector and the OTEL_* variables.';
    const message = `${hasBegun ? 'The trace was not sent in full' : 'No trace is sent'}: ${why.replace(/\.$/, '')}. ${hint}`;
    onFailure(message, !warned);
    warned = true;
  };

  async function trace(): Promise<void> {
    const target = traceTarget(process.env);
    if (target === undefined) return;
    hasBegun = true;
    const { TraceSender } = await import('./send.ts');
    const sender = new TraceSender(store, run, target, engineVersion);
    for (let last = false; !last;) {
      last = await setTimeout(SEND_EVERY_MS, false, { signal: stopping.signal }).catch(() => true);
      await sender.send(stopped.signal).catch(warn);
    }
    await sender.close();
  }

  // `allSettled`, because `onFailure` may throw.
  const sent = Promise.allSettled([trace().catch(warn)]);
  const finish = async (): Promise<void> => {
    stopping.abort();
    if (await waitAtMost(LAST_SEND_TIMEOUT_MS, sent)) return;
    warn(`the collector did not take it within ${LAST_SEND_TIMEOUT_MS / 1000} seconds`);
  };
  return async () => {
    await Promise.allSettled([finish()]);
    stopped.abort();
  };
}
