// A kill waits for a signal that the command has reached its phase, and then for a short seeded delay.
import { existsSync, watch } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

const POLL_MS = 8;

export type Phase =
  | 'start'
  | 'tasks'
  | 'quota'
  | 'layers'
  | 'reporting'
  | 'settling'
  | 'post'
  | 'in-place'
  | 'clone'
  | 'saving'
  | 'ending'
  | 'apply'
  | 'undo';

/** Where one kill is to land. It is made just before its command starts. */
export interface Aim {
  phase: Phase;
  /** Resolves when the command has reached the phase. `signal` says that the command has ended. */
  reached: (signal: AbortSignal) => Promise<unknown>;
  delayMs: number;
  /** Names the moment of the kill, from what it left. Undefined if the command was no longer in the phase. */
  landed: () => string | undefined | Promise<string | undefined>;
}

export interface Kill {
  phase: Phase;
  moment: string;
}

export async function until(isDue: () => boolean, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && !isDue()) await setTimeout(POLL_MS);
}

/** Resolves after `count` changes directly in `folders`. It is quicker than a poll, for work that takes milliseconds. */
export function afterChanges(folders: string[], count: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    let seen = 0;
    for (const folder of folders.filter((one) => existsSync(one)))
      watch(folder, { signal }, () => ++seen === count && resolve());
  });
}
