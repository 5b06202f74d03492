import { addAbortListener } from 'node:events';

/** Settles as `work` does, or gives undefined once `signal` aborts. It does not stop the work. */
export async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  let listener: Disposable | undefined;
  const aborted = new Promise<undefined>((resolve) => {
    listener = addAbortListener(signal, () => resolve(undefined));
  });
  return Promise.race([aborted, work]).finally(() => listener?.[Symbol.dispose]());
}
