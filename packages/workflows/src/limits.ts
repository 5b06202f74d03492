export interface Limits {
  /** Tasks at work at one time. */
  maxParallel: number;
  /** Tasks in the whole run, the root's included. */
  maxTasks: number;
  maxTokens?: number;
  /** US dollars. */
  maxCost?: number;
  /** Time spent running. Time spent paused or waiting does not count. */
  timeoutMs?: number;
  /** How long an agent may stay silent in the middle of a turn. */
  idleTimeoutMs: number;
  /** How long the run may wait for a model's quota, without progress, before it pauses. See `RunState.mayWait`. */
  maxWaitMs?: number;
}

/** Far above an ordinary run, and low enough to stop a runaway one. */
export const DEFAULT_LIMITS: Limits = {
  maxParallel: 4,
  maxTasks: 200,
  maxTokens: 200_000_000,
  maxCost: 100,
  timeoutMs: 12 * 3_600_000,
  idleTimeoutMs: 15 * 60_000,
};

/** For a run on a terminal or in the background. It outlasts a subscription's five-hour limit. */
export const DEFAULT_MAX_WAIT_MS = 6 * 3_600_000;

/** How often the root is sent back for a missed requirement. */
export const MAX_ROUNDS = 3;

/** In one run, those that it inherits as a follow-up included. */
export const MAX_FINDINGS = 10_000;

/** Bounds the state, and with it the cost of each decision. */
export const MAX_OPEN_TASKS = 1000;
