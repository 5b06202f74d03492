// When a task has a model, worked out from the oracle's own notes. It shares no code with the source.
import { isDeepStrictEqual } from 'node:util';
import { chainOf } from './team-rules.ts';

export const LONG_WAIT = 120_000;

export const isDue = (task) => task.owedTurn || task.mail.some(({ state }) => state === 'new');

/** `Infinity` if it needs a person, and undefined if every model is unfit for it. */
export function readyAt(run, task) {
  const times = chainOf(run.plan, task)
    .filter((model) => !task.refused.some((other) => isDeepStrictEqual(other, model)))
    .map(({ model }) => (task.strikes.get(model) >= 3 ? Infinity : (run.cooling.get(model) ?? 0)));
  return times.length === 0 ? undefined : Math.min(...times);
}

export const mayWait = (run, wait) =>
  run.waited + wait <= (run.limits.maxWaitMs ?? (run.ownerWaits ? 21_600_000 : 0));

/** Whether it lacks a model for so long that the run would wait or pause for it. */
export function isBlocked(run, task, now) {
  if (!task.started || task.attempt || task.checking || !isDue(task)) return false;
  const wait = readyAt(run, task) - now;
  return wait > (mayWait(run, wait) ? 8000 : LONG_WAIT);
}

/** When the first of the tasks that lack a model for long has one. Undefined if no task does. */
export function firstModelAt(run, now) {
  const times = run.open
    .filter((task) => !run.justSuspended.has(task) && isBlocked(run, task, now))
    .map((task) => readyAt(run, task));
  return times.length === 0 ? undefined : Math.min(...times);
}
