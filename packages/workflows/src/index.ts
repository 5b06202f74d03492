export { cloneOwners, hasOwnClone, writesInCheckout } from './clones.ts';
export { decide, type Decision } from './decide.ts';
export type { Effect, Turn } from './effects.ts';
export type {
  Changes,
  Miss,
  Reason,
  RunEvent,
  SavedWork,
  Session,
  TextRef,
  Violation,
  Work,
} from './events.ts';
export { replay } from './evolve.ts';
export type { Failure, FailureKind } from './failure.ts';
export { drawGraph, type Graph } from './graph.ts';
export type { Caller, Delegation, Input, Steering } from './inputs.ts';
export { DEFAULT_LIMITS, type Limits } from './limits.ts';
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
export type { Reply } from './reply.ts';
export { delegatesOf, makersOf, type Seat } from './roster.ts';
export {
  childrenOf,
  findTask,
  initialState,
  modelKey,
  ROOT_TASK,
  STATE_VERSION,
  type LiveTask,
  type Note,
  type RunState,
} from './state.ts';
export { costFigure, tokenFigure } from './figures.ts';
export { addUsage, NO_USAGE, totalTokens, type Usage } from './usage.ts';
