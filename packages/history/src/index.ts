export { isSandboxed, recordOf } from './checkout/checkout-record.ts';
export { changedBeforeKept, explainPruned, refuseUnkeptRun } from './checkout/missing-record.ts';
export type * from './checkout/run-changes.ts';
export {
  readCloneRecord,
  removeCloneRecord,
  writeCloneRecord,
  type CloneRecord,
} from './clones/clone-record.ts';
export {
  cloneAccess,
  memberCloneSite,
  runCloneSite,
  type CloneAccess,
  type CloneSite,
} from './clones/clone-site.ts';
export { describeUnsaved, unsavedInParked } from './clones/describe-unsaved.ts';
export { continuedWork } from './continued-work.ts';
export type { RunDiff } from './diff/diff-runs.ts';
export type { Difference } from './diff/difference.ts';
export { keepUncommitted } from './diff-reader/kept-uncommitted.ts';
export { earlierRuns, earlierRunsInClone, type EarlierRun, type RunRecords } from './earlier-runs.ts';
export { findRun, isActive, requireRun } from './find-run.ts';
export * from './findings/finding-words.ts';
export { requireFindings } from './findings/require-findings.ts';
export { POLL_MS, runEvents, untilUnowned, type EventOptions } from './follow-run.ts';
export { listRuns, prepareSearch, type RunQuery } from './list-runs.ts';
export { openQuestions } from './open-questions.ts';
export type { PlanFact } from './plan/fact.ts';
export { labelWords, limitWords, listPlan } from './plan/list-plan.ts';
export { describeAccess, describeModels, listRole } from './plan/list-role.ts';
export type * from './pruning/pruning.ts';
export { KEPT_CLONES } from './pruning/unsaved-clones.ts';
export { repositoriesBelow, repositoriesHere, repositoryOf } from './repository.ts';
export { runStats, statsVersion, type RunStats, type RunTotals, type StatsQuery } from './run-stats.ts';
export { RUN_STATUSES } from './run-view.ts';
export type {
  AttemptView,
  FindingView,
  Increment,
  QuestionView,
  RunListing,
  RunStatus,
  RunView,
  TaskView,
} from './run-view.ts';
export { logFile, showLiveTasks, showRun } from './show-run.ts';
export { findSamePlace, SourceLines } from './findings/source-lines.ts';
export type { ExportOptions } from './export/export-run.ts';
export {
  diffRuns,
  exportRun,
  loadRenderMarkdown,
  openDiff,
  parseForReading,
  type MarkdownToken,
  pruneRuns,
  showChanges,
  verifyRun,
} from './on-demand.ts';
export { startTracing } from './traces/start-tracing.ts';
export { followTranscript, type FollowedEntry, type FollowOptions } from './follow-transcript.ts';
export {
  runTranscripts,
  transcriptPage,
  type StoredEntry,
  type TaskTranscript,
  type TranscriptPage,
} from './transcript.ts';
/** @public Only the library uses it. */
export type { RunCheck } from './verify/findings.ts';
export type { RunVerification } from './verify/verify-run.ts';
export { applyCommand, incrementOf } from './work.ts';
export { lastEventAt, versionOf } from './version.ts';
export { branchesToApply } from './work-to-apply.ts';
export { readWorkState, type WorkState } from './checkout/work-state.ts';
export type * from './diff-reader/diff-view.ts';
export { MAX_DIFF_FILE } from './diff-reader/read-sides.ts';
export { readCheckRound, type CheckRound } from './requirements.ts';
export { summarizeForPage } from './summary.ts';
