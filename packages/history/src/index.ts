export { findRun, requireRun, statusOf, type Archive } from './find-run.ts';
export { POLL_MS, runEvents, untilUnowned, type EventOptions } from './follow-run.ts';
export { listRuns, type RunQuery } from './list-runs.ts';
export { runStats, type RunStats, type RunTotals, type StatsQuery } from './run-stats.ts';
export { RUN_STATUSES } from './run-view.ts';
export type { AttemptView, QuestionView, RunListing, RunStatus, RunView, TaskView } from './run-view.ts';
export { logFile, showRun } from './show-run.ts';
export { runTranscripts, type TaskTranscript } from './transcript.ts';
export { applyCommand, incrementOf, type Increment } from './work.ts';
