export { Journal } from './journal.ts';
export { hasOwner, lockRun, runFolder, lockCheckout, type Lock } from './ownership.ts';
export * from './pruning.ts';
export * from './raw-record.ts';
export * from './read-journal.ts';
export { Replica, type Mismatch } from './replica.ts';
export {
  leaveRequest,
  readOpenRequests,
  readReply,
  saveReply,
  withdrawRequest,
  type Request,
} from './requests.ts';
export type { RunFilter } from './run-filter.ts';
export {
  findFollowUp,
  readLatestRunIds,
  readPlan,
  readRepositoriesBelow,
  readRepository,
  readRun,
  readRunIds,
  readRuns,
  readUnstoppedRuns,
  RUN_SORTS,
  type RunRow,
} from './run-rows.ts';
export { updateSearchIndex, updateSearchIndexGently } from './search-index.ts';
export type { AttemptRow, TaskRow } from './task-row.ts';
export { TaskRows, type Ended, type QuestionRow } from './task-rows.ts';
export { nameText, readTaskTexts, readText, type Text } from './texts.ts';
export { readTotals, type TotalsRow } from './totals.ts';
export { appendTranscript, readTranscript, readTranscriptPage, type TranscriptRow } from './transcripts.ts';
export { searchTerms } from './words.ts';
export * from './mirrors.ts';
