import { setAwakeTimeout } from './awake-timeout.ts';

/** Settles as `work` does, or gives undefined once `limitMs` have passed. It does not stop the work. */
export async function waitAtMost<Value>(limitMs: number, work: Promise<Value>): Promise<Value | undefined> {
  let cancel = (): void => undefined;
  const timeUp = new Promise<undefined>((resolve) => {
    cancel = setAwakeTimeout(() => resolve(undefined), limitMs);
  });
  return Promise.race([work, timeUp]).finally(cancel);
}
