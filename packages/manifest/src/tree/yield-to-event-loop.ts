import { setImmediate } from 'node:timers/promises';

const SLICE_SECONDS = 0.01;

let sliceEnds = 0;

/**
 * Await this between synchronous file calls. Those are much faster than asynchronous ones, but a long series would
 * block the process's timers, signals and agents.
 */
export async function yieldToEventLoop(): Promise<void> {
  if (process.uptime() < sliceEnds) return;
  await setImmediate();
  sliceEnds = process.uptime() + SLICE_SECONDS;
}
