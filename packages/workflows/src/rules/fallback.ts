import type { ResolvedModel } from '@farero/roles';
import type { Failure } from '../failure.ts';
import { roleOf, type Plan } from '../plan.ts';
import { choiceKey, modelKey, type LiveTask, type RunState } from '../state.ts';

/** The wait after a model's first and second passing failure. After a third, the task gives it up. */
const BACKOFF_MS = [2000, 8000];
/** A longer wait is not worth holding a slot for. */
const LONGEST_WAIT_MS = 120_000;

export interface NextModel {
  model: ResolvedModel;
  at: number;
}

/** Whether another model of the chain may do better. Anything else fails the task. */
export function allowsFallback({ kind }: Failure): boolean {
  return ['auth', 'rate-limit', 'outage', 'unknown-model', 'model-mismatch'].includes(kind);
}

/** When the model of a failed attempt may be tried again, if the failure is one that passes. */
export function retryTime(task: LiveTask, failure: Failure, now: number): number | undefined {
  if (task.attempt === undefined || (failure.kind !== 'rate-limit' && failure.kind !== 'outage'))
    return undefined;
  const strikes = task.strikes[modelKey(task.attempt.model)] ?? 0;
  return now + Math.max(failure.retryAfterMs ?? 0, BACKOFF_MS[strikes] ?? 0);
}

/** The model for a task's next attempt, and when it may begin. Only the frozen chain is ever used. */
export function nextModel(plan: Plan, state: RunState, task: LiveTask, now: number): NextModel | undefined {
  const strikesOf = (model: ResolvedModel): number => task.strikes[modelKey(model)] ?? 0;
  // Staying on the session's model keeps the agent's memory of the task.
  const isNew = (model: ResolvedModel): number =>
    Number(task.session === undefined || modelKey(task.session.model) !== modelKey(model));
  return chainOf(plan, task)
    .filter((model) => !task.refused.includes(modelKey(model)) && !task.refused.includes(choiceKey(model)))
    .filter((model) => strikesOf(model) <= BACKOFF_MS.length)
    .map((model) => ({ model, at: Math.max(now, state.cooldowns[modelKey(model)] ?? 0) }))
    .filter(({ at }) => at - now <= LONGEST_WAIT_MS)
    .sort((a, b) => a.at - b.at || strikesOf(a.model) - strikesOf(b.model) || isNew(a.model) - isNew(b.model))
    .at(0);
}

function chainOf(plan: Plan, { role, maker }: LiveTask): ResolvedModel[] {
  const { models } = roleOf(plan, role);
  return maker === undefined ? models : models.filter((model) => model.maker === maker);
}
