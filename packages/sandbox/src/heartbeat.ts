// If the engine dies, so does all that it started. A file that it kept touching tells later when that was.
import { utimesSync } from 'node:fs';
import { statsOf } from './paths.ts';

const HEARTBEAT_MS = 250;
/** How long after the last heartbeat one of the engine's processes may still have been at work. */
export const GRACE_MS = 1000;

/** Returns a function that stops the heartbeat. */
export function keepTouching(fileNow: () => Promise<string> | string): () => void {
  const beat = async (): Promise<void> => utimesSync(await fileNow(), new Date(), new Date());
  // A beat fails while there is no such file. After any failure, the next beat tries again.
  const timer = setInterval(() => void beat().catch(() => undefined), HEARTBEAT_MS).unref();
  return () => clearInterval(timer);
}

/** The latest time at which a process of the engine that touched `file` can have been at work. */
export function lastTimeAtWork(file: string): number | undefined {
  const heartbeat = statsOf(file)?.mtimeMs;
  return heartbeat === undefined ? undefined : heartbeat + GRACE_MS;
}
