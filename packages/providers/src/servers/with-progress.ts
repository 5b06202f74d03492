import type { ProgressNotification, ProgressToken } from '@modelcontextprotocol/client';

/** Well under the shortest time that an agent waits for progress. */
const PROGRESS_EVERY_MS = 10_000;

/** Sends progress until `work` settles, if the client has asked for it. Agents give up on a call that has none. */
export async function withProgress<T>(
  work: Promise<T>,
  progressToken: ProgressToken | undefined,
  send: (notification: ProgressNotification) => Promise<void>,
): Promise<T> {
  if (progressToken === undefined) return work;
  let progress = 0;
  const notify = (): void => {
    // A client that has hung up needs no progress.
    send({ method: 'notifications/progress', params: { progressToken, progress: progress++ } }).catch(
      () => undefined,
    );
  };
  notify();
  const timer = setInterval(notify, PROGRESS_EVERY_MS);
  return work.finally(() => clearInterval(timer));
}
