export type { Failure, FailureKind } from './failure.ts';
export { addUsage, NO_USAGE, totalTokens, type Usage } from './usage.ts';
