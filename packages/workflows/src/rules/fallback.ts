import type { ResolvedModel } from '@farero/roles';
import type { Draft } from '../draft.ts';
import {
  isPassing,
  LONG_WAIT_MS,
  MAX_RETRY_AFTER_MS,
  MAX_STRIKES,
  needsAccount,
  type Failure,
  type FailureKind,
} from '../failure.ts';
import type { AttemptFailure } from '../inputs.ts';
import { roleOf, type Plan } from '../plan.ts';
import { choiceKey, modelKey, type LiveTask, type RunState } from '../state.ts';

/** The wait after a model's first and second passing failure. */
export const BACKOFF_MS = [2000, 8000];

/** Failures that would always recur on the same model. */
const UNFIT_MODEL: FailureKind[] = ['unknown-model', 'model-mismatch', 'refusal', 'context-full', 'cut-off'];

export interface NextModel {
  model: ResolvedModel;
  /** `Infinity` if it is not tried again until a person resumes the run. */
  at: number;
}

/** Whether another model of the chain may do better. Anything else fails the task. */
export function allowsFallback(failure: Failure): boolean {
  return isPassing(failure) || needsAccount(failure) || UNFIT_MODEL.includes(failure.kind);
}

/** When the model of a failed attempt may be tried again, if that is known. */
export function retryTime(
  task: LiveTask,
  { failure, progressed }: AttemptFailure,
  now: number,
): number | undefined {
  const { retryAfterMs = 0 } = failure;
  // A spending limit may name the day on which it starts again.
  const endsByItself = isPassing(failure) || (failure.kind === 'spend-limit' && retryAfterMs > LONG_WAIT_MS);
  if (task.attempt === undefined || !endsByItself) return undefined;
  const strikes = progressed ? 0 : (task.strikes[modelKey(task.attempt.model)] ?? 0);
  return now + Math.max(Math.min(retryAfterMs, MAX_RETRY_AFTER_MS), BACKOFF_MS[strikes] ?? 0);
}

/**
 * The model for a task's next attempt, and when it may begin. Only the plan's chain is ever used.
 * Undefined if every model is unfit for the task.
 */
export function nextModel(plan: Plan, state: RunState, task: LiveTask, now: number): NextModel | undefined {
  const strikesOf = (model: ResolvedModel): number => task.strikes[modelKey(model)] ?? 0;
  const timeOf = (model: ResolvedModel): number =>
    strikesOf(model) >= MAX_STRIKES ? Infinity : Math.max(now, state.cooldowns[modelKey(model)] ?? 0);
  // Staying on the session's model keeps the agent's memory of the task.
  const isNew = (model: ResolvedModel): number =>
    Number(task.session === undefined || modelKey(task.session.model) !== modelKey(model));
  return chainOf(plan, task)
    .filter((model) => !task.refused.includes(modelKey(model)) && !task.refused.includes(choiceKey(model)))
    .map((model) => ({ model, at: timeOf(model) }))
    .sort((a, b) => a.at - b.at || strikesOf(a.model) - strikesOf(b.model) || isNew(a.model) - isNew(b.model))
    .at(0);
}

/** When a task that wants a turn can have a model. If none fits it is now, so that the task fails at once. */
export function modelAt({ plan, state, now }: Draft, task: LiveTask): number {
  return nextModel(plan, state, task, now)?.at ?? now;
}

function chainOf(plan: Plan, { role, maker }: LiveTask): ResolvedModel[] {
  const { models } = roleOf(plan, role);
  return maker === undefined ? models : models.filter((model) => model.maker === maker);
}
