export { cloneOwners, hasOwnClone, writesInCheckout } from './clones.ts';
export { decide, follow, type Decision } from './decide.ts';
export type { Effect, Turn } from './effects.ts';
export type {
  Changes,
  EventOf,
  Miss,
  Reason,
  RunEvent,
  SavedWork,
  Session,
  TextRef,
  Violation,
  Work,
} from './events.ts';
export { waitsForQuota } from './events.ts';
export { replay } from './evolve.ts';
export { isPassing, MAX_RETRY_AFTER_MS, type Failure, type FailureKind } from './failure.ts';
export { drawGraph, type Graph } from './graph.ts';
export type { Caller, Delegation, Input, Steering } from './inputs.ts';
export { DEFAULT_LIMITS, DEFAULT_MAX_WAIT_MS, type Limits } from './limits.ts';
export {
  MAX_LABELS,
  hasWriter,
  isWatched,
  type Grants,
  roleOf,
  type Enforcement,
  type Plan,
  type PlanPackage,
  type PlanRole,
  type PlanServer,
  type Requirements,
} from './plan.ts';
export type { Note } from './mail.ts';
export { taskStatusAfter, type TaskStatus } from './task-status.ts';
export type { Reply } from './reply.ts';
export { composeReport, isRemark, pointsBack, SUBSTANTIAL_LENGTH } from './report.ts';
export { wantsTurn } from './rules/attempts.ts';
export { missWords } from './rules/requirements.ts';
export { delegatesOf, hasMembers, makersOf, type Seat } from './roster.ts';
export {
  childrenOf,
  findTask,
  initialState,
  modelKey,
  ROOT_TASK,
  STATE_VERSION,
  type LiveTask,
  type RunState,
} from './state.ts';
export { costFigure, describeUnmetered, priceFigure, tokenFigure } from './figures.ts';
export { estimateCost, type Price, type Rates } from './price.ts';
export { reachedSpendingLimit } from './rules/budget.ts';
export {
  addUsage,
  estimatedPart,
  hasUnknownCost,
  NO_USAGE,
  roundCost,
  totalTokens,
  type Usage,
} from './usage.ts';
