export interface Limits {
  /** Tasks at work at one time. */
  maxParallel: number;
  /** Tasks in the whole run, the root's included. */
  maxTasks: number;
  maxTokens?: number;
  /** US dollars. */
  maxCost?: number;
  /** Time spent running. Time spent paused or waiting for a person does not count. */
  timeoutMs?: number;
  /** How long an agent may stay silent in the middle of a turn. */
  idleTimeoutMs: number;
}

export const DEFAULT_LIMITS: Limits = { maxParallel: 4, maxTasks: 200, idleTimeoutMs: 15 * 60_000 };

/** Bounds the state, and with it the cost of each decision. */
export const MAX_OPEN_TASKS = 1000;
