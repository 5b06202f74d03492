export { isOperationLocked, lockOperation, sweepOperationLocks } from './locks.ts';
export { dropPrunedReceipts, findPrunedRun, readUnfinishedStarts, tieToRun } from './pruned.ts';
export { readReceipt, saveReceipt } from './receipts.ts';
export { insertOperation, keepFact, readOperation, type OperationRow } from './rows.ts';
