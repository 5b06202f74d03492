export { Journal, readCheckpoint, readEvents, readEventsOfType, type StoredEvent } from './journal.ts';
export { hasOwner, lockRun, runFolder, lockCheckout, type Lock } from './ownership.ts';
export {
  leaveRequest,
  readOpenRequests,
  readReply,
  saveReply,
  withdrawRequest,
  type Request,
} from './requests.ts';
export { findFollowUp, readPlan, readRun, readRuns, type RunRow } from './run-rows.ts';
export { TaskRows, type AttemptRow, type QuestionRow, type TaskRow } from './task-rows.ts';
export { nameText, readText, type Text } from './texts.ts';
export { appendTranscript, readTranscript, type TranscriptRow } from './transcripts.ts';
