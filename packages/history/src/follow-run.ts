import { setTimeout } from 'node:timers/promises';
import { hasOwner, readEvents, type StoredEvent, type Store } from '@farero/store';

/** Readers poll, since there is no daemon to notify them. One poll costs a few microseconds. */
export const POLL_MS = 50;
const PAGE_SIZE = 1000;

export interface EventOptions {
  /** Keeps giving new events until no process owns the run. */
  follow?: boolean;
  signal?: AbortSignal;
}

export async function* runEvents(
  { home, database }: Store,
  id: string,
  { follow, signal }: EventOptions = {},
  isLive = (): boolean => hasOwner(home, id),
): AsyncGenerator<StoredEvent> {
  for (let after = 0; ;) {
    // Checked before reading, so that the last events of an owner that exits are not missed.
    const live = follow === true && isLive();
    const events = readEvents(database, id, after, PAGE_SIZE);
    yield* events;
    after = events.at(-1)?.seq ?? after;
    if (events.length === PAGE_SIZE) continue;
    if (!live) return;
    await setTimeout(POLL_MS, undefined, { signal });
  }
}

export async function untilUnowned({ home }: Store, id: string, signal?: AbortSignal): Promise<void> {
  while (hasOwner(home, id)) await setTimeout(POLL_MS, undefined, { signal });
}
