// Aims at the owner of a run, which several stories share.
import path from 'node:path';
import { afterChanges, until, type Aim, type Phase } from './aim.ts';
import { foldersIn, readMarks } from './ledger.ts';
import { countEvents, readStoredRun } from './store.ts';
import type { Trial } from './trial.ts';

/** While the command probes the sandbox, and keeps, freezes or clones the checkout: before its first event. */
export function aimAtStart({ site, random }: Trial): Aim {
  const events = countEvents(site.database);
  const runs = path.join(site.home, 'runs');
  const ofRuns = [runs, ...foldersIn(runs)];
  const folders = random(0, 1) === 0 ? ofRuns : [...ofRuns, site.temporary];
  const hasBegun = (): boolean => countEvents(site.database) > events;
  return {
    phase: 'start',
    reached: (signal) => Promise.race([afterChanges(folders, 1, signal), until(hasBegun, signal)]),
    delayMs: random(0, 10) ** 2,
    landed: () => (hasBegun() ? undefined : events === 0 ? 'new run' : 'take-over'),
  };
}

/** After some new events and then a delay, so that the kill can fall anywhere. */
export function aimAtEvent({ site, random }: Trial): Aim {
  const [wanted, held] = [countEvents(site.database) + random(1, 20), readMarks(site.home, 'held').length];
  const isDue = (): boolean =>
    countEvents(site.database) >= wanted || readMarks(site.home, 'held').length > held;
  return {
    phase: 'tasks',
    reached: (signal) => until(isDue, signal),
    delayMs: random(0, 150),
    landed() {
      const stored = readStoredRun(site.database);
      // A command that had already let go of the run was no longer its owner.
      return stored?.status === 'running' ? stored.events.at(-1)?.type : undefined;
    },
  };
}

/** Once the outcome is decided: while the owner records what changed, and removes what the run no longer needs. */
export function aimAtEnding({ site, random }: Trial): Aim {
  const epoch = readStoredRun(site.database)?.epoch;
  const isEnding = (): boolean => {
    const stored = readStoredRun(site.database);
    return (
      stored !== undefined &&
      stored.epoch !== epoch &&
      stored.events.some(({ type }) => type === 'run.ending')
    );
  };
  return {
    phase: 'ending',
    reached: (signal) => until(isEnding, signal),
    delayMs: random(0, 7) ** 2,
    landed: () => readStoredRun(site.database)?.events.at(-1)?.type,
  };
}

/** Aims at one of the `steps` that agents mark in a phase which ends with `holdIn`. */
export function aimAtStep({ site, random }: Trial, phase: Phase, steps: number): Aim {
  const count = (marked: Phase | 'held'): number => readMarks(site.home, marked).length;
  const [held, wanted] = [count('held'), count(phase) + random(1, steps - 1)];
  const isHeld = (): boolean => count('held') > held;
  return {
    phase,
    reached: (signal) => until(() => count(phase) >= wanted || isHeld(), signal),
    delayMs: random(0, 15),
    landed() {
      if (readStoredRun(site.database)?.status !== 'running') return undefined;
      return isHeld() ? 'after the last step' : 'between steps';
    },
  };
}
