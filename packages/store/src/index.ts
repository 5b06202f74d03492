export * from './approvals.ts';
export { checkStore } from './database/check.ts';
export { openDatabase, type Database } from './database/database.ts';
export { Engine, type Store } from './engine.ts';
export { asFullDisk, asFullDiskAt } from './full-disk.ts';
export * from './home.ts';
export * from './installations.ts';
export * from './offered-models.ts';
export * from './operations/locks.ts';
export * from './operations/pruned.ts';
export * from './operations/receipts.ts';
export * from './operations/rows.ts';
export { tryLock, type Lock } from './process-lock.ts';
export * from './retention.ts';
export * from './revisions.ts';
export { readState } from './runs/checkpoints.ts';
export * from './runs/finding-rows.ts';
export { readLaterRuns } from './runs/later-runs.ts';
export { Journal } from './runs/journal.ts';
export { hasOwner, lockRun, runFolder, lockChatStarts, lockCheckout } from './runs/ownership.ts';
export * from './runs/pruning.ts';
export * from './runs/raw-record.ts';
export * from './runs/read-journal.ts';
export { withReplica, type Mismatch } from './runs/replica.ts';
export * from './runs/requests.ts';
export type { RunFilter } from './runs/run-filter.ts';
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
  readWorkflows,
  RUN_SORTS,
  type RunRow,
} from './runs/run-rows.ts';
export * from './runs/search-index.ts';
export type * from './runs/task-row.ts';
export * from './runs/task-rows.ts';
export { findText, hashText, readTaskTexts, readText, type Text } from './runs/texts.ts';
export { readTotals, readTotalsVersion, type TotalsRow } from './runs/totals.ts';
export * from './runs/transcripts.ts';
export { searchTerms } from './runs/words.ts';
export * from './runs/mirrors.ts';
export { grantsOf, sandboxMode, type SandboxMode } from './settings/access.ts';
export { loadAgentFiles, withAgentFiles, type AgentFiles } from './settings/agent-files.ts';
export { durationOf, parseDuration } from './settings/duration.ts';
export type { SettingsEdit } from './settings/edit-text.ts';
export { editSettings, type EditedSettings } from './settings/edit.ts';
export { withFileLock } from './settings/lock.ts';
export { loadSettings, loadSettingsAt } from './settings/load.ts';
export { findProjectFile, isPresent, settingsFileFor } from './settings/locate.ts';
export { expandTilde, isProjectReadable } from './settings/readers.ts';
export type { LimitSettings, ProviderSettings } from './settings/settings.schema.ts';
export type { ProjectSettings, Settings, SettingsKind, UserSettings } from './settings/settings.ts';
export { explainStoreFailure } from './store-failure.ts';
export * from './directories.ts';
export * from './keys/keys.ts';
export { cacheFolder, openCallFolder, type CallFolder } from './commands/folders.ts';
export * from './commands/tickets.ts';
export * from './settings/setting.ts';
