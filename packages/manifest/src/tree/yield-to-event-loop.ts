import { setImmediate } from 'node:timers/promises';

const SLICE_SECONDS = 0.01;

let sliceEnds = 0;

/**
 * Await it between synchronous calls to the file system. They cost a fraction of the asynchronous ones, and this
 * keeps a long series of them from holding up the timers, signals and agents of the same process.
 */
export async function yieldToEventLoop(): Promise<void> {
  if (process.uptime() < sliceEnds) return;
  await setImmediate();
  sliceEnds = process.uptime() + SLICE_SECONDS;
}
